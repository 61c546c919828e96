/* gnet.State: a run, as its functions see it. gnet.Simulation derives from it, and owns the run. */
#include "python/native/objects.h"

static const char BUSY[] = "the run is under way: only its own functions may look at it, and none may step it";
static const char CLOSED[] = "the run is over, or the function that was given it has returned";

bool gnpy_state_usable(const gnpy_state *state)
{
    if (state->sim == NULL || state->closed)
        return gnpy_raise("ArgumentError", CLOSED);
    if (state->driver != 0 && !(state->in_callback && state->driver == PyThread_get_thread_ident()))
        return gnpy_raise("ArgumentError", BUSY);
    return true;
}

void gnpy_state_expire(gnpy_state *state)
{
    state->expired = ++state->clock;
    Py_CLEAR(state->removed);
}

PyObject *gnpy_state_outcome(const gnpy_state *state)
{
    if (gn_sim_stop(state->sim) != GN_STOP_FAILED)
        Py_RETURN_NONE;
    gn_error error;
    gn_sim_step(state->sim, &error); /* Of a failed run, it only tells why. */
    return gnpy_raise(error.status == GN_ERR_LIMIT ? "LimitError" : "RunError", error.message);
}

static void dealloc(gnpy_state *self)
{
    Py_XDECREF(self->removed);
    Py_TYPE(self)->tp_free(self);
}

/** GN_NO_INDEX, with an exception, if there is no such place or the run cannot be used. */
static gn_index find_place(const gnpy_state *self, PyObject *id)
{
    const char *name = gnpy_text(id);
    if (name == NULL || !gnpy_state_usable(self))
        return GN_NO_INDEX;
    gn_index place = gn_net_find_place(gn_sim_net(self->sim), name);
    if (place == GN_NO_INDEX)
        PyErr_Format(PyExc_KeyError, "the net has no place '%s'", name);
    return place;
}

static PyObject *get_time(gnpy_state *self, void *unused)
{
    (void)unused;
    return gnpy_state_usable(self) ? PyFloat_FromDouble(gn_sim_time(self->sim)) : NULL;
}

static PyObject *get_stop(gnpy_state *self, void *unused)
{
    (void)unused;
    return gnpy_state_usable(self) ? PyUnicode_FromString(gn_stop_name(gn_sim_stop(self->sim))) : NULL;
}

static PyObject *get_params(gnpy_state *self, void *unused)
{
    (void)unused;
    PyObject *params = gnpy_state_usable(self) ? PyDict_New() : NULL;
    const gn_param *param;
    for (size_t i = 0; params != NULL && (param = gn_net_param(gn_sim_net(self->sim), i)) != NULL; i++) {
        PyObject *value = param->text ? PyUnicode_FromString(param->text) : gnpy_from_value(gn_number(param->number));
        if (value == NULL || PyDict_SetItemString(params, param->name, value) < 0)
            Py_CLEAR(params);
        Py_XDECREF(value);
    }
    return gnpy_read_only(params);
}

static PyObject *count(gnpy_state *self, PyObject *id)
{
    gn_index place = find_place(self, id);
    return place != GN_NO_INDEX ? PyLong_FromSize_t(gn_sim_token_count(self->sim, place)) : NULL;
}

static PyObject *tokens(gnpy_state *self, PyObject *id)
{
    gn_index place = find_place(self, id);
    PyObject *list = place != GN_NO_INDEX ? PyList_New(0) : NULL;
    for (gn_token *next = list ? gn_sim_first_token(self->sim, place) : NULL; list && next;
         next = gn_token_next(next)) {
        PyObject *token = gnpy_token_create(self, next, true);
        if (token == NULL || PyList_Append(list, token) < 0)
            Py_CLEAR(list);
        Py_XDECREF(token);
    }
    return list;
}

static PyObject *add_token(gnpy_state *self, PyObject *arguments, PyObject *keywords)
{
    PyObject *id;
    const char *name = NULL;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "O|z:add_token", (char *[]){"place", "id", NULL}, &id, &name))
        return NULL;
    gn_index place = find_place(self, id);
    if (place == GN_NO_INDEX)
        return NULL;
    gn_token *token = gn_sim_add_token(self->sim, place, name, NULL);
    return token != NULL ? gnpy_token_create(self, token, true) : gnpy_state_outcome(self);
}

static PyObject *place_chars(gnpy_state *self, PyObject *id)
{
    gn_index place = find_place(self, id);
    if (place == GN_NO_INDEX)
        return NULL;
    gn_token *holder = gn_sim_place_chars(self->sim, place, true);
    return holder != NULL ? gnpy_token_create(self, holder, false) : gnpy_state_outcome(self);
}

/** Reads up to `count` numbers, and leaves the defaults of the rest. */
static bool read_numbers(const gnpy_state *self, PyObject *arguments, Py_ssize_t count, double *numbers)
{
    if (PyTuple_GET_SIZE(arguments) > count)
        return PyErr_Format(PyExc_TypeError, "this distribution takes at most %zd arguments", count);
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(arguments) && !PyErr_Occurred(); i++)
        numbers[i] = PyFloat_AsDouble(PyTuple_GET_ITEM(arguments, i));
    return !PyErr_Occurred() && gnpy_state_usable(self);
}

static PyObject *uniform(gnpy_state *self, PyObject *arguments)
{
    double ends[] = {0, 1};
    if (PyTuple_GET_SIZE(arguments) == 1)
        return PyErr_Format(PyExc_TypeError, "uniform() takes both ends of the interval, or neither");
    if (!read_numbers(self, arguments, 2, ends))
        return NULL;
    return PyFloat_FromDouble(ends[0] + (ends[1] - ends[0]) * gn_sim_uniform(self->sim));
}

static PyObject *exponential(gnpy_state *self, PyObject *arguments)
{
    double rate = 1;
    if (!read_numbers(self, arguments, 1, &rate))
        return NULL;
    if (!(rate > 0))
        return PyErr_Format(PyExc_ValueError, "the rate of exponential() must be positive");
    return PyFloat_FromDouble(gn_sim_exponential(self->sim) / rate);
}

static PyObject *normal(gnpy_state *self, PyObject *arguments)
{
    double moments[] = {0, 1};
    if (!read_numbers(self, arguments, 2, moments))
        return NULL;
    return PyFloat_FromDouble(moments[0] + moments[1] * gn_sim_normal(self->sim));
}

static PyObject *attach(gnpy_state *self, PyObject *address)
{
    self->sim = PyLong_AsVoidPtr(address);
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
}

static PyObject *close_run(gnpy_state *self, PyObject *unused)
{
    (void)unused;
    self->closed = true;
    Py_RETURN_NONE;
}

static PyObject *claim(gnpy_state *self, PyObject *steps)
{
    if (self->driver != 0 || (self->closed && steps == Py_True))
        return gnpy_raise("ArgumentError", self->closed ? CLOSED : BUSY);
    self->driver = PyThread_get_thread_ident();
    if (steps == Py_True)
        gnpy_state_expire(self);
    Py_RETURN_NONE;
}

static PyObject *unclaim(gnpy_state *self, PyObject *unused)
{
    (void)unused;
    self->driver = 0;
    Py_RETURN_NONE;
}

static PyGetSetDef properties[] = {
    {"time", (getter)get_time, NULL, "The time of the current step.", NULL},
    {"stop", (getter)get_stop, NULL, "'running', or why the run has stopped.", NULL},
    {"params", (getter)get_params, NULL, "The net's parameters.", NULL},
    {0},
};

static PyMethodDef methods[] = {
    {"count", (PyCFunction)count, METH_O, "The number of tokens in a place."},
    {"tokens", (PyCFunction)tokens, METH_O, "A place's tokens, in order of arrival."},
    {"add_token", (PyCFunction)(void (*)(void))add_token, METH_VARARGS | METH_KEYWORDS,
     "add_token(place, id=None): makes a token there, which is ready from the next step."},
    {"place_chars", (PyCFunction)place_chars, METH_O, "A place's own characteristics, as those of a Token."},
    {"uniform", (PyCFunction)uniform, METH_VARARGS, "uniform(low=0, high=1), from the run's random stream."},
    {"exponential", (PyCFunction)exponential, METH_VARARGS, "exponential(rate=1), from the run's random stream."},
    {"normal", (PyCFunction)normal, METH_VARARGS, "normal(mean=0, deviation=1), from the run's random stream."},
    {"_attach", (PyCFunction)attach, METH_O, "Takes the address of the run."},
    {"_close", (PyCFunction)close_run, METH_NOARGS, "Lets nothing change the run any more."},
    {"_claim", (PyCFunction)claim, METH_O, "Reserves the run for this thread; with True, in order to step it."},
    {"_unclaim", (PyCFunction)unclaim, METH_NOARGS, NULL},
    {0},
};

PyTypeObject gnpy_state_type = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "gnet.State",
    .tp_doc = "A run, as its functions see it.",
    .tp_basicsize = sizeof(gnpy_state),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .tp_new = PyType_GenericNew,
    .tp_dealloc = (destructor)dealloc,
    .tp_getset = properties,
    .tp_methods = methods,
};
