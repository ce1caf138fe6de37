/* Compiles only if all that server.h lists is so in the real headers of the server. */
#include "postgres.h"

#include "access/detoast.h"
#include "access/heapam.h"
#include "access/xact.h"
#include "access/xlog.h"
#include "executor/spi.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "storage/buffile.h"
#include "tcop/pquery.h"
#include "utils/backend_status.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#define server_major PG_MAJORVERSION_NUM
#if PG_MAJORVERSION_NUM >= 16
#define CONST_FROM_16 const
#else
#define CONST_FROM_16
#endif
#if PG_MAJORVERSION_NUM >= 17
#define CONST_FROM_17 const
#else
#define CONST_FROM_17
#endif

#define HOLDS(condition, name) _Static_assert(condition, #name);
#define HAS_TYPE(value, type) __builtin_types_compatible_p(__typeof__(value), type)
#define HANDLE(name) HOLDS(sizeof(&*(name)0) == sizeof(name), name)
#define STRUCT(name) HOLDS(sizeof(name *) == sizeof(void *), name)
#define NUMBER(name, type) HOLDS(sizeof(name) == sizeof(type) && (name)-1 > 0, name)
#define CONSTANT(name, value) HOLDS(name == value, name)
#define SIZE(name, bytes) HOLDS(sizeof(name) == bytes, name)
#define FIELD(owner, name, type, offset) \
    HOLDS(offsetof(owner, name) == (offset) && HAS_TYPE(((owner *)0)->name, type), name)
#define VARIABLE(type, name) HOLDS(HAS_TYPE(&name, type *), name)
#define UNGUARDED(type, name, parameters) HOLDS(HAS_TYPE(&name, type(*) parameters), name)
#define PROCEDURE(name, parameters, ...) UNGUARDED(void, name, parameters)
#define FUNCTION(type, name, parameters, ...) UNGUARDED(type, name, parameters)
#include "server.h"
