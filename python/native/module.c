/* gnet._native: cffi's `ffi` and `lib`, and the types State and Token. */
#include "python/native/objects.h"

PyMODINIT_FUNC PyInit__wrappers(void); /* NOLINT(bugprone-reserved-identifier): generated */
PyMODINIT_FUNC PyInit__native(void);   /* NOLINT(bugprone-reserved-identifier) */

PyObject *gnpy_raise(const char *class_name, const char *message)
{
    PyObject *errors = PyImport_ImportModule("gnet.errors");
    PyObject *type = errors != NULL ? PyObject_GetAttrString(errors, class_name) : NULL;
    if (type != NULL)
        PyErr_Format(type, "%s", message);
    Py_XDECREF(type);
    Py_XDECREF(errors);
    return NULL;
}

static bool copy_attribute(PyObject *to, PyObject *from, const char *name)
{
    PyObject *value = PyObject_GetAttrString(from, name);
    bool copied = value != NULL && PyModule_AddObjectRef(to, name, value) == 0;
    Py_XDECREF(value);
    return copied;
}

static PyObject *from_value(PyObject *module, PyObject *bits)
{
    (void)module;
    gn_value value = {PyLong_AsUnsignedLongLong(bits)};
    return PyErr_Occurred() ? NULL : gnpy_from_value(value);
}

static PyMethodDef functions[] = {
    {"from_value", from_value, METH_O, "The object for the bits of a gn_value."},
    {"defer", gnpy_defer, METH_O, "Keeps an exception that a callback raised, and stops this thread's run."},
    {"take_deferred", gnpy_take_deferred, METH_NOARGS, "The exception that was kept, or None."},
    {0},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "gnet._native", .m_size = -1, .m_methods = functions};

PyMODINIT_FUNC PyInit__native(void)
{
    PyObject *read_only = PyImport_ImportModule("gnet._read_only");
    gnpy_read_only_type = read_only != NULL ? PyObject_GetAttrString(read_only, "ReadOnly") : NULL;
    Py_XDECREF(read_only);
    PyObject *module = gnpy_read_only_type != NULL ? PyModule_Create(&definition) : NULL;
    PyObject *wrappers = module != NULL ? PyInit__wrappers() : NULL;
    if (wrappers == NULL || !copy_attribute(module, wrappers, "ffi") || !copy_attribute(module, wrappers, "lib") ||
        PyModule_AddType(module, &gnpy_state_type) < 0 || PyModule_AddType(module, &gnpy_token_type) < 0)
        Py_CLEAR(module);
    Py_XDECREF(wrappers);
    return module;
}
