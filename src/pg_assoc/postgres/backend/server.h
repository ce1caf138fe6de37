/* This file lists every part of PostgreSQL's C interface that the bridge uses.
 *
 * The list holds for versions 14 to 18 on 64-bit machines. One wheel serves all of those versions,
 * so the build uses none of the server's headers. guard.h turns this list into declarations.
 * A test turns it into assertions against each version's real headers. */

HANDLE(BulkInsertState) HANDLE(HeapTuple) HANDLE(MemoryContext) HANDLE(Portal) HANDLE(Relation)
HANDLE(ResourceOwner) HANDLE(Snapshot) HANDLE(SPIPlanPtr) HANDLE(TupleDesc)
STRUCT(BufFile) STRUCT(DestReceiver) STRUCT(ErrorContextCallback) STRUCT(ErrorData)
STRUCT(TupleTableSlot) STRUCT(TupleTableSlotOps) STRUCT(Tuplestorestate)
NUMBER(Datum, unsigned long) NUMBER(Oid, unsigned) NUMBER(CommandId, unsigned)
NUMBER(XLogRecPtr, unsigned long) NUMBER(FetchDirection, unsigned) NUMBER(CommandDest, unsigned)

CONSTANT(CURSOR_OPT_NO_SCROLL, 0x4) CONSTANT(CURSOR_OPT_PARALLEL_OK, 0x800)
CONSTANT(DestNone, 0) CONSTANT(ERROR, 21) CONSTANT(FETCH_FORWARD, 0) CONSTANT(PG_UTF8, 6)
CONSTANT(RowExclusiveLock, 3) CONSTANT(NoLock, 0) CONSTANT(FETCH_ALL, LONG_MAX)

FIELD(DestReceiver, receiveSlot, __typeof__(bool (*)(TupleTableSlot *, DestReceiver *)), 0)
FIELD(DestReceiver, rStartup, __typeof__(void (*)(DestReceiver *, int, TupleDesc)), 8)
FIELD(DestReceiver, rShutdown, __typeof__(void (*)(DestReceiver *)), 16)
FIELD(DestReceiver, mydest, CommandDest, 32)
SIZE(DestReceiver, 40)
FIELD(ErrorData, sqlerrcode, int, 48)
FIELD(ErrorData, message, char *, 56)
FIELD(ErrorData, detail, char *, 64)
FIELD(ErrorData, hint, char *, 80)
FIELD(struct PortalData, tupDesc, TupleDesc, server_major >= 15 && server_major <= 17 ? 152 : 144)
FIELD(struct PortalData, holdStore, Tuplestorestate *, server_major >= 15 && server_major <= 17 ? 176 : 168)
FIELD(TupleTableSlot, tts_nvalid, short, 6)
FIELD(TupleTableSlot, tts_values, Datum *, 24)
FIELD(TupleTableSlot, tts_isnull, bool *, 32)

VARIABLE(MemoryContext, CurrentMemoryContext)
VARIABLE(MemoryContext, TopTransactionContext)
VARIABLE(ResourceOwner, CurrentResourceOwner)
VARIABLE(ErrorContextCallback *, error_context_stack)
VARIABLE(sigjmp_buf *, PG_exception_stack)
VARIABLE(volatile sig_atomic_t, InterruptPending)
VARIABLE(bool, XactReadOnly)
VARIABLE(XLogRecPtr, XactLastRecEnd)
VARIABLE(char *, application_name)
VARIABLE(const TupleTableSlotOps, TTSOpsHeapTuple)

/* Only the C of guard.h calls these. */
UNGUARDED(ErrorData *, CopyErrorData, (void))
UNGUARDED(void, FlushErrorState, (void))
UNGUARDED(bool, errstart, (int, const char *))
UNGUARDED(void, errfinish, (const char *, int, const char *))
UNGUARDED(void, slot_getsomeattrs_int, (TupleTableSlot *, int))

/* The kernels call these, each through a guard of its own. */
PROCEDURE(ProcessInterrupts, (void))
PROCEDURE(pgstat_report_appname, (const char *a), a)
PROCEDURE(pfree, (void *a), a)
FUNCTION(MemoryContext, AllocSetContextCreateInternal,
         (MemoryContext a, const char *b, size_t c, size_t d, size_t e), a, b, c, d, e)
PROCEDURE(MemoryContextDelete, (MemoryContext a), a)
FUNCTION(char *, pg_any_to_server, (const char *a, int b, int c), a, b, c)

FUNCTION(Snapshot, GetTransactionSnapshot, (void))
PROCEDURE(PushActiveSnapshot, (Snapshot a), a)
PROCEDURE(PopActiveSnapshot, (void))
FUNCTION(Portal, SPI_cursor_open_with_args,
         (const char *a, const char *b, int c, Oid *d, Datum *e, const char *f, bool g, int h),
         a, b, c, d, e, f, g, h)
FUNCTION(SPIPlanPtr, SPI_prepare_cursor, (const char *a, int b, Oid *c, int d), a, b, c, d)
FUNCTION(int, SPI_keepplan, (SPIPlanPtr a), a)
FUNCTION(int, SPI_freeplan, (SPIPlanPtr a), a)
FUNCTION(Portal, SPI_cursor_open,
         (const char *a, SPIPlanPtr b, Datum *c, const char *d, bool e), a, b, c, d, e)
FUNCTION(Portal, SPI_cursor_find, (const char *a), a)
PROCEDURE(SPI_cursor_close, (Portal a), a)
PROCEDURE(PinPortal, (Portal a), a)
PROCEDURE(UnpinPortal, (Portal a), a)
FUNCTION(Oid, SPI_gettypeid, (TupleDesc a, int b), a, b)
FUNCTION(short, get_typlen, (Oid a), a)
FUNCTION(uint64_t, PortalRunFetch, (Portal a, FetchDirection b, long c, DestReceiver *d), a, b, c, d)
FUNCTION(size_t, toast_raw_datum_size, (Datum a), a)
FUNCTION(struct varlena *, pg_detoast_datum_packed, (struct varlena *a), a)

PROCEDURE(getTypeInputInfo, (Oid a, Oid *b, Oid *c), a, b, c)
FUNCTION(Datum, OidInputFunctionCall, (Oid a, char *b, Oid c, int d), a, b, c, d)
PROCEDURE(PortalCreateHoldStore, (Portal a), a)
PROCEDURE(tuplestore_putvalues,
          (Tuplestorestate *a, TupleDesc b, CONST_FROM_17 Datum *c, CONST_FROM_17 bool *d), a, b, c, d)
FUNCTION(Relation, table_open, (Oid a, int b), a, b)
PROCEDURE(table_close, (Relation a, int b), a, b)
FUNCTION(CommandId, GetCurrentCommandId, (bool a), a)
FUNCTION(BulkInsertState, GetBulkInsertState, (void))
PROCEDURE(FreeBulkInsertState, (BulkInsertState a), a)
FUNCTION(HeapTuple, heap_form_tuple,
         (TupleDesc a, CONST_FROM_17 Datum *b, CONST_FROM_17 bool *c), a, b, c)
FUNCTION(TupleTableSlot *, MakeSingleTupleTableSlot, (TupleDesc a, const TupleTableSlotOps *b), a, b)
FUNCTION(TupleTableSlot *, ExecStoreHeapTuple, (HeapTuple a, TupleTableSlot *b, bool c), a, b, c)
PROCEDURE(heap_multi_insert,
          (Relation a, TupleTableSlot **b, int c, CommandId d, int e, BulkInsertState f), a, b, c, d, e, f)
PROCEDURE(XLogSetAsyncXactLSN, (XLogRecPtr a), a)

FUNCTION(BufFile *, BufFileCreateTemp, (bool a), a)
PROCEDURE(BufFileWrite, (BufFile *a, CONST_FROM_16 void *b, size_t c), a, b, c)
FUNCTION(int, BufFileSeek, (BufFile *a, int b, off_t c, int d), a, b, c, d)
FUNCTION(size_t, BufFileRead, (BufFile *a, void *b, size_t c), a, b, c)
PROCEDURE(BufFileClose, (BufFile *a), a)
