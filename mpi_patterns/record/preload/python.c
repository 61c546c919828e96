/* The Python line behind a call from mpi4py. The interpreter is asked through its stable interface, which needs no
 * header and is the same from Python 3.9 on. Its lock guards the state here. */
#include "base/arena.h"
#include "base/map.h"
#include "mpi_patterns/record/preload/sites.h"

#include <string.h>

typedef struct object object;

#define PYTHON __attribute__((weak, visibility("default")))
PYTHON int Py_IsInitialized(void);
PYTHON int PyGILState_Ensure(void);
PYTHON void PyGILState_Release(int state);
PYTHON void PyErr_Fetch(object **type, object **value, object **traceback);
PYTHON void PyErr_Restore(object *type, object *value, object *traceback);
PYTHON object *PyEval_GetFrame(void);
PYTHON object *PyFrame_GetBack(object *frame);
PYTHON object *PyFrame_GetCode(object *frame);
PYTHON int PyFrame_GetLineNumber(object *frame);
PYTHON object *PyObject_GetAttrString(object *owner, const char *name);
PYTHON object *PyUnicode_EncodeFSDefault(object *text);
PYTHON char *PyBytes_AsString(object *bytes);
PYTHON void Py_IncRef(object *held);
PYTHON void Py_DecRef(object *held);

static gni_arena texts;
static GNI_ARRAY(rec_source) routines; /* Without a file if they are not the user's. */
static gni_map routine_numbers;        /* By the address of their code, which is kept alive so that it stays theirs. */

static const char *text_of(object *code, const char *attribute)
{
    object *text = PyObject_GetAttrString(code, attribute);
    object *bytes = text != NULL ? PyUnicode_EncodeFSDefault(text) : NULL;
    const char *copy = bytes != NULL ? gni_arena_string(&texts, PyBytes_AsString(bytes)) : NULL;
    Py_DecRef(bytes);
    Py_DecRef(text);
    return copy;
}

static rec_source routine_of(object *code)
{
    uint32_t number = gni_map_find_key(&routine_numbers, (uintptr_t)code);
    if (number != GNI_NOT_FOUND)
        return routines.items[number];
    rec_source found = {text_of(code, "co_filename"), text_of(code, "co_name"), 0};
    if (found.file == NULL || found.routine == NULL || strstr(found.file, "/mpi4py/") != NULL ||
        strncmp(found.file, "<frozen ", strlen("<frozen ")) == 0)
        found.file = NULL;
    if (GNI_PUSH(routines, found) && gni_map_set_key(&routine_numbers, (uintptr_t)code, (uint32_t)routines.count - 1))
        Py_IncRef(code);
    return found;
}

static int read_frames(rec_source found[2])
{
    int count = 0;
    object *frame = PyEval_GetFrame();
    Py_IncRef(frame);
    while (frame != NULL) {
        object *code = PyFrame_GetCode(frame);
        found[count] = routine_of(code);
        Py_DecRef(code);
        if (found[count].file != NULL && (found[count].line = PyFrame_GetLineNumber(frame)) > 0)
            count++;
        object *caller = count < 2 ? PyFrame_GetBack(frame) : NULL;
        Py_DecRef(frame);
        frame = caller;
    }
    return count;
}

int rec_python_sources(rec_source found[2])
{
    if (PyFrame_GetBack == NULL || !Py_IsInitialized())
        return 0;
    int state = PyGILState_Ensure();
    object *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    int count = read_frames(found);
    PyErr_Restore(type, value, traceback);
    PyGILState_Release(state);
    return count;
}
