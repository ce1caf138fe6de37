/* This header declares what server.h lists, and turns PostgreSQL's errors into Python exceptions.
 *
 * PostgreSQL raises an error by longjmp, which must not cross a Python frame. So each function `f`
 * gets a wrapper `try_f`, which catches the jump and sets a Python exception. The caller must then
 * roll back, or fail the whole call. */
#pragma once
#include <Python.h>
#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

static int server_major;
struct varlena;
static void set_python_error(void);

#define GUARD(statement)                                       \
    sigjmp_buf here, *outer = PG_exception_stack;              \
    ErrorContextCallback *callbacks = error_context_stack;     \
    MemoryContext context = CurrentMemoryContext;              \
    if (sigsetjmp(here, 0) == 0) {                             \
        PG_exception_stack = &here;                            \
        statement;                                             \
        PG_exception_stack = outer;                            \
    } else {                                                   \
        PG_exception_stack = outer;                            \
        error_context_stack = callbacks;                       \
        CurrentMemoryContext = context;                        \
        set_python_error();                                    \
    }

#define CONST_FROM_16 const
#define CONST_FROM_17 const
#define HANDLE(name) typedef void *name;
#define STRUCT(name) typedef struct name name;
#define NUMBER(name, type) typedef type name;
#define CONSTANT(name, value) static const long name = value;
#define SIZE(name, bytes) enum { name##_bytes = bytes };
#define FIELD(owner, name, type, offset) \
    static inline type *name##_of(void *start) { return (type *)((char *)start + (offset)); }
#define VARIABLE(type, name) extern type name;
#define UNGUARDED(type, name, parameters) extern type name parameters;
#define PROCEDURE(name, parameters, ...) \
    extern void name parameters;         \
    static void try_##name parameters { GUARD(name(__VA_ARGS__)) }
#define FUNCTION(type, name, parameters, ...) \
    extern type name parameters;              \
    static type try_##name parameters { type volatile result = 0; GUARD(result = name(__VA_ARGS__)) return result; }
#include "server.h"

/* Clear PostgreSQL's current error, and set it as a Python ServerError. If a Python exception is
 * already set, then that exception caused the error, and is kept instead. */
static void set_python_error(void) {
    ErrorData *error = CopyErrorData();
    FlushErrorState();
    PyObject *module = PyErr_Occurred() ? NULL : PyImport_ImportModule("pg_assoc.postgres.session");
    PyObject *failure = !module ? NULL
        : PyObject_CallMethod(module, "ServerError", "iyyy", *sqlerrcode_of(error),
                              *message_of(error), *hint_of(error), *detail_of(error));
    if (failure) PyErr_SetObject((PyObject *)Py_TYPE(failure), failure);
    Py_XDECREF(failure);
    Py_XDECREF(module);
}

/* A Receiver gets each row of a query from the executor, and passes it to `take`. To end the query,
 * `take` sets a Python exception and returns -1. */
typedef int (*RowTaker)(void *taker, Datum *values, bool *are_null);
typedef struct {
    void *inherited[DestReceiver_bytes / sizeof(void *)];
    RowTaker take;
    void *taker;
    int columns;
} Receiver;

static bool receive(TupleTableSlot *slot, DestReceiver *destination) {
    Receiver *self = (Receiver *)destination;
    if (*tts_nvalid_of(slot) < self->columns) slot_getsomeattrs_int(slot, self->columns);
    /* After a failure the executor must not finish as usual, so an error jumps to the guard. */
    if (self->take(self->taker, *tts_values_of(slot), *tts_isnull_of(slot)) < 0 && errstart(ERROR, NULL))
        errfinish(__FILE__, __LINE__, __func__);
    return true;
}

static void start_up(DestReceiver *destination, int operation, TupleDesc row) {}
static void shut_down(DestReceiver *destination) {}

static void try_fetch_all(Portal portal, int columns, RowTaker take, void *taker) {
    Receiver receiver = {.take = take, .taker = taker, .columns = columns};
    *receiveSlot_of(&receiver) = receive;
    *rStartup_of(&receiver) = start_up;
    *rShutdown_of(&receiver) = shut_down;
    *mydest_of(&receiver) = DestNone;
    try_PortalRunFetch(portal, FETCH_FORWARD, FETCH_ALL, (DestReceiver *)&receiver);
}
