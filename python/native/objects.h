/* The Python objects through which functions see a run and its tokens. */
#ifndef PYTHON_NATIVE_OBJECTS_H
#define PYTHON_NATIVE_OBJECTS_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "python/native/bridge.h"

typedef struct gnpy_state {
    PyObject_HEAD gn_sim *sim; /* Within a callback, the run that called it, which may be a sub-net's. */
    unsigned long driver;      /* The thread that has claimed it, or 0. */
    bool in_callback, closed;

    /* The engine recycles tokens, so a Token is good only if it was made after both of these stamps. */
    uint64_t clock, expired;
    PyObject *removed; /* When a token was removed, by its address; or NULL. */

    /* Taking the GIL may take milliseconds, so a run keeps it for as long as callbacks keep coming. */
    bool holds_gil, called_lately;
    PyGILState_STATE gil;
} gnpy_state;

extern PyTypeObject gnpy_state_type, gnpy_token_type;
extern PyObject *gnpy_read_only_type;

/** False, with an exception, if the run is closed or busy. */
bool gnpy_state_usable(const gnpy_state *state);
/** Makes all its Tokens stale. */
void gnpy_state_expire(gnpy_state *state);
/** None; or NULL, with an exception, if the run has failed. */
PyObject *gnpy_state_outcome(const gnpy_state *state);

/** `moves` is false for what holds a place's own characteristics. */
PyObject *gnpy_token_create(gnpy_state *state, gn_token *token, bool moves);

PyObject *gnpy_from_value(gn_value value);
/** Replaces a dict, which may be NULL, by one that refuses changes, since they would never reach the run. */
PyObject *gnpy_read_only(PyObject *dict);
/** Reduces an object to None, bool, float, str and tuples of these. This may run any Python code, */
PyObject *gnpy_plain(PyObject *object);
/** so that this need not. */
bool gnpy_to_value(gn_sim *sim, PyObject *plain, gn_value *out);
/** The UTF-8 of a str that C would not cut short. */
const char *gnpy_text(PyObject *text);

/** Sets an exception of a class in gnet.errors, and gives NULL. */
PyObject *gnpy_raise(const char *class_name, const char *message);

/* An exception cannot pass through C, so the thread keeps the first until the library has returned. */
PyObject *gnpy_defer(PyObject *module, PyObject *exception);
PyObject *gnpy_take_deferred(PyObject *module, PyObject *unused);

#endif
