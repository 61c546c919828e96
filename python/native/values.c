/* The values of characteristics, to and from Python. */
#include "python/native/objects.h"

#include <math.h>

PyObject *gnpy_read_only_type;

/* Whole numbers are ints, as they are in a result's JSON. */
static PyObject *from_number(double number)
{
    bool is_whole = fabs(number) <= 0x1p53 && number == trunc(number);
    return is_whole ? PyLong_FromDouble(number) : PyFloat_FromDouble(number);
}

/* A tuple, since a change to a list would seem to work and never reach the token. */
static PyObject *from_vector(gn_value vector)
{
    PyObject *tuple = PyTuple_New((Py_ssize_t)gn_value_length(vector));
    for (size_t i = 0; tuple != NULL && i < gn_value_length(vector); i++) {
        PyObject *item = gnpy_from_value(gn_value_item(vector, i));
        if (item != NULL)
            PyTuple_SET_ITEM(tuple, (Py_ssize_t)i, item);
        else
            Py_CLEAR(tuple);
    }
    return tuple;
}

PyObject *gnpy_read_only(PyObject *dict)
{
    PyObject *copy = dict != NULL ? PyObject_CallOneArg(gnpy_read_only_type, dict) : NULL;
    Py_XDECREF(dict);
    return copy;
}

static PyObject *from_record(gn_value record)
{
    PyObject *dict = PyDict_New();
    for (size_t i = 0; dict != NULL && i < gn_value_length(record); i++) {
        PyObject *item = gnpy_from_value(gn_value_item(record, i));
        if (item == NULL || PyDict_SetItemString(dict, gn_value_field_name(record, i), item) < 0)
            Py_CLEAR(dict);
        Py_XDECREF(item);
    }
    return gnpy_read_only(dict);
}

static PyObject *from_container(gn_value value)
{
    if (Py_EnterRecursiveCall(" while reading a characteristic"))
        return NULL;
    PyObject *object = gn_value_type(value) == GN_VECTOR ? from_vector(value) : from_record(value);
    Py_LeaveRecursiveCall();
    return object;
}

PyObject *gnpy_from_value(gn_value value)
{
    switch (gn_value_type(value)) {
    case GN_NONE:
        Py_RETURN_NONE;
    case GN_NUMBER:
        return from_number(gn_value_number(value));
    case GN_BOOLEAN:
        return PyBool_FromLong(gn_value_number(value) != 0);
    case GN_TEXT:
        return PyUnicode_DecodeUTF8(gn_value_text(value), (Py_ssize_t)strlen(gn_value_text(value)), "replace");
    case GN_HANDLE:
        return PyUnicode_FromString("[reference]");
    default:
        return from_container(value);
    }
}

static PyObject *plain_items(PyObject *sequence)
{
    PyObject *items = PySequence_List(sequence);
    for (Py_ssize_t i = 0; items != NULL && i < PyList_GET_SIZE(items); i++) {
        PyObject *item = gnpy_plain(PyList_GET_ITEM(items, i));
        if (item == NULL || PyList_SetItem(items, i, item) < 0)
            Py_CLEAR(items);
    }
    PyObject *tuple = items != NULL ? PyList_AsTuple(items) : NULL;
    Py_XDECREF(items);
    return tuple;
}

static PyObject *plain_compound(PyObject *object)
{
    if (PyList_Check(object) || PyTuple_Check(object))
        return plain_items(object);
    if (!PyObject_HasAttrString(object, "tolist"))
        return PyNumber_Check(object) ? PyNumber_Float(object)
                                      : PyErr_Format(PyExc_TypeError,
                                                     "a characteristic holds None, a bool, a number, a str or a list "
                                                     "of these, not a %s",
                                                     Py_TYPE(object)->tp_name);
    PyObject *unwrapped = PyObject_CallMethod(object, "tolist", NULL); /* NumPy's arrays and scalars. */
    PyObject *plain = unwrapped != NULL ? gnpy_plain(unwrapped) : NULL;
    Py_XDECREF(unwrapped);
    return plain;
}

PyObject *gnpy_plain(PyObject *object)
{
    if (PyFloat_Check(object) || PyBool_Check(object) || PyUnicode_Check(object) || object == Py_None)
        return Py_NewRef(object);
    if (PyLong_Check(object))
        return PyNumber_Float(object);
    if (Py_EnterRecursiveCall(" while storing a characteristic"))
        return NULL;
    PyObject *plain = plain_compound(object);
    Py_LeaveRecursiveCall();
    return plain;
}

const char *gnpy_text(PyObject *text)
{
    if (!PyUnicode_Check(text)) {
        PyErr_Format(PyExc_TypeError, "a name must be a str, not %s", Py_TYPE(text)->tp_name);
        return NULL;
    }
    Py_ssize_t size;
    const char *bytes = PyUnicode_AsUTF8AndSize(text, &size);
    if (bytes == NULL || strlen(bytes) == (size_t)size)
        return bytes;
    PyErr_SetString(PyExc_ValueError, "text cannot hold a null character");
    return NULL;
}

static bool to_vector(gn_sim *sim, PyObject *tuple, gn_value *out)
{
    Py_ssize_t count = PyTuple_GET_SIZE(tuple), done = 0;
    gn_value *items = PyMem_New(gn_value, count);
    if (items == NULL)
        return PyErr_NoMemory();
    while (done < count && gnpy_to_value(sim, PyTuple_GET_ITEM(tuple, done), &items[done]))
        done++;
    if (done == count)
        *out = gn_vector(sim, items, (size_t)count);
    PyMem_Free(items);
    return done == count;
}

bool gnpy_to_value(gn_sim *sim, PyObject *plain, gn_value *out)
{
    if (PyTuple_Check(plain))
        return to_vector(sim, plain, out);
    if (PyUnicode_Check(plain)) {
        const char *text = gnpy_text(plain);
        *out = text != NULL ? gn_text(sim, text) : gn_none();
        return text != NULL;
    }
    *out = plain == Py_None      ? gn_none()
           : PyBool_Check(plain) ? gn_boolean(plain == Py_True)
                                 : gn_number(PyFloat_AS_DOUBLE(plain));
    return true;
}
