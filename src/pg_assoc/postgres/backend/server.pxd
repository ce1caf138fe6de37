# This file declares guard.h to Cython. Each `try_` function raises ServerError where PostgreSQL
# raises an error.
cdef extern from "guard.h":
    ctypedef unsigned long Datum
    ctypedef unsigned int Oid
    ctypedef unsigned char Flag "bool"
    ctypedef int (*RowTaker)(void *taker, Datum *values, Flag *are_null) except -1 nogil
    const long CURSOR_OPT_NO_SCROLL, CURSOR_OPT_PARALLEL_OK, PG_UTF8, RowExclusiveLock, NoLock
    int server_major, InterruptPending
    bint XactReadOnly
    unsigned long XactLastRecEnd
    char *application_name
    void *CurrentMemoryContext
    void *TopTransactionContext
    void *CurrentResourceOwner
    void *HEAP_TUPLES "(&TTSOpsHeapTuple)"
    void **tupDesc_of(void *portal)
    void **holdStore_of "(void **) holdStore_of"(void *portal)

    void try_ProcessInterrupts() except *
    void try_pgstat_report_appname(const char *name) except *
    void try_pfree(void *memory) except *
    void *try_AllocSetContextCreateInternal(void *parent, const char *name, size_t least,
                                            size_t first_block, size_t largest_block) except NULL
    void try_MemoryContextDelete(void *context) except *
    char *try_pg_any_to_server(const char *text, int length, int encoding) except NULL

    void *try_GetTransactionSnapshot() except NULL
    void try_PushActiveSnapshot(void *snapshot) except *
    void try_PopActiveSnapshot() except *
    void *try_SPI_cursor_open_with_args(const char *name, const char *query, int count, Oid *types,
        Datum *values, const char *nulls, bint is_read_only, int options) except? NULL
    void *try_SPI_prepare_cursor(const char *query, int count, Oid *types, int options) except? NULL
    int try_SPI_keepplan(void *plan) except? -1
    int try_SPI_freeplan(void *plan) except? -1
    void *try_SPI_cursor_open(const char *name, void *plan, Datum *values, const char *nulls,
                              bint is_read_only) except? NULL
    void *try_SPI_cursor_find(const char *name) except? NULL
    void try_SPI_cursor_close(void *portal) except *
    void try_PinPortal(void *portal) except *
    void try_UnpinPortal(void *portal) except *
    Oid try_SPI_gettypeid(void *row, int number) except? 0
    short try_get_typlen(Oid type) except? 0
    void try_fetch_all(void *portal, int columns, RowTaker take, void *taker) except *
    size_t try_toast_raw_datum_size(Datum value) except 0
    void *try_pg_detoast_datum_packed(void *value) except NULL

    void try_getTypeInputInfo(Oid type, Oid *function, Oid *parameter) except *
    Datum try_OidInputFunctionCall(Oid function, char *text, Oid parameter, int modifier) except? 0
    void try_PortalCreateHoldStore(void *portal) except *
    void try_tuplestore_putvalues(void *store, void *row, Datum *values, Flag *nulls) except *
    void *try_table_open(Oid table, int lock) except NULL
    void try_table_close(void *table, int lock) except *
    unsigned int try_GetCurrentCommandId(bint is_used) except? 0
    void *try_GetBulkInsertState() except NULL
    void try_FreeBulkInsertState(void *state) except *
    void *try_heap_form_tuple(void *row, Datum *values, Flag *nulls) except NULL
    void *try_MakeSingleTupleTableSlot(void *row, void *kind) except NULL
    void *try_ExecStoreHeapTuple(void *row, void *slot, bint frees) except NULL
    void try_heap_multi_insert(void *table, void *slots, int count, unsigned int command,
                               int options, void *state) except *
    void try_XLogSetAsyncXactLSN(unsigned long place) except *

    void *try_BufFileCreateTemp(bint outlives_transaction) except NULL
    void try_BufFileWrite(void *file, const void *data, size_t size) except *
    int try_BufFileSeek(void *file, int segment, long offset, int whence) except? 0
    size_t try_BufFileRead(void *file, void *data, size_t size) except? 0
    void try_BufFileClose(void *file) except *
