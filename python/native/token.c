/* gnet.Token. Every method converts its arguments first, since that may run code which makes the token stale. */
#include "python/native/objects.h"

typedef struct token_object {
    PyObject_HEAD gnpy_state *state;
    gn_token *token;
    uint64_t made;
    bool moves;
} token_object;

PyObject *gnpy_token_create(gnpy_state *state, gn_token *token, bool moves)
{
    token_object *self = PyObject_GC_New(token_object, &gnpy_token_type);
    if (self == NULL)
        return NULL;
    self->state = (gnpy_state *)Py_NewRef(state);
    self->token = token;
    self->made = state->clock;
    self->moves = moves;
    PyObject_GC_Track(self);
    return (PyObject *)self;
}

static int traverse(token_object *self, visitproc visit, void *arg)
{
    Py_VISIT(self->state);
    return 0;
}

static void dealloc(token_object *self)
{
    PyObject_GC_UnTrack(self);
    Py_DECREF(self->state);
    PyObject_GC_Del(self);
}

static bool is_stale(const token_object *self)
{
    const gnpy_state *state = self->state;
    if (self->made < state->expired || state->removed == NULL)
        return self->made < state->expired;
    PyObject *address = PyLong_FromVoidPtr(self->token);
    PyObject *removed = address != NULL ? PyDict_GetItem(state->removed, address) : NULL;
    bool stale = address == NULL || (removed != NULL && self->made < PyLong_AsUnsignedLongLong(removed));
    Py_XDECREF(address);
    return stale;
}

/** NULL, with an exception, if the token must not be touched. */
static gn_sim *sim_of(const token_object *self)
{
    if (!is_stale(self))
        return gnpy_state_usable(self->state) ? self->state->sim : NULL;
    PyErr_Clear();
    gnpy_raise("StaleTokenError", "a Token lasts until its function returns, the run next steps, or it is removed; "
                                  "keep its id or its chars instead");
    return NULL;
}

static gn_sim *sim_of_mover(const token_object *self)
{
    if (self->moves)
        return sim_of(self);
    PyErr_SetString(PyExc_AttributeError, "these are a place's characteristics, not a token in the net");
    return NULL;
}

static bool has_char(gn_sim *sim, const gn_token *token, const char *name)
{
    gn_char next;
    for (size_t cursor = 0; gn_token_next_char(sim, token, &cursor, &next);)
        if (strcmp(next.name, name) == 0)
            return true;
    return false;
}

static PyObject *read_char(token_object *self, PyObject *key, PyObject *error_if_missing)
{
    const char *name = gnpy_text(key);
    gn_sim *sim = name != NULL ? sim_of(self) : NULL;
    if (sim == NULL)
        return NULL;
    gn_value value = gn_token_get(sim, self->token, name);
    if (gn_value_type(value) == GN_NONE && !has_char(sim, self->token, name))
        return PyErr_Format(error_if_missing, "'%s' has no characteristic '%s'", gn_token_id(sim, self->token), name);
    return gnpy_from_value(value);
}

static int write_char(token_object *self, PyObject *key, PyObject *object)
{
    if (object == NULL) {
        PyErr_SetString(PyExc_TypeError, "a characteristic cannot be deleted; set it to None");
        return -1;
    }
    const char *name = gnpy_text(key);
    PyObject *plain = name != NULL ? gnpy_plain(object) : NULL;
    gn_sim *sim = plain != NULL ? sim_of(self) : NULL;
    gn_value value;
    bool converted = sim != NULL && gnpy_to_value(sim, plain, &value);
    if (converted)
        gn_token_set(sim, self->token, name, value);
    Py_XDECREF(plain);
    return converted ? 0 : -1;
}

static PyObject *get_item(token_object *self, PyObject *key)
{
    return read_char(self, key, PyExc_KeyError);
}

static int contains(token_object *self, PyObject *key)
{
    const char *name = gnpy_text(key);
    gn_sim *sim = name != NULL ? sim_of(self) : NULL;
    return sim != NULL ? has_char(sim, self->token, name) : -1;
}

/* Asked first, since a look-up that fails costs an exception. */
static bool is_member(PyObject *name)
{
    return (PyUnicode_GET_LENGTH(name) > 0 && PyUnicode_READ_CHAR(name, 0) == '_') ||
           PyDict_GetItem(gnpy_token_type.tp_dict, name) != NULL;
}

static PyObject *get_attribute(PyObject *self, PyObject *name)
{
    return !PyUnicode_Check(name) || is_member(name) ? PyObject_GenericGetAttr(self, name)
                                                     : read_char((token_object *)self, name, PyExc_AttributeError);
}

static int set_attribute(PyObject *self, PyObject *name, PyObject *value)
{
    return !PyUnicode_Check(name) || is_member(name) ? PyObject_GenericSetAttr(self, name, value)
                                                     : write_char((token_object *)self, name, value);
}

static PyObject *get_id(token_object *self, void *unused)
{
    (void)unused;
    gn_sim *sim = sim_of(self);
    return sim != NULL ? PyUnicode_FromString(gn_token_id(sim, self->token)) : NULL;
}

static PyObject *get_place(token_object *self, void *unused)
{
    (void)unused;
    gn_sim *sim = sim_of_mover(self);
    if (sim == NULL)
        return NULL;
    const gn_place_spec *place = gn_net_place(gn_sim_net(sim), gn_token_place(sim, self->token));
    return place != NULL ? PyUnicode_FromString(place->id) : Py_NewRef(Py_None);
}

static PyObject *get_priority(token_object *self, void *unused)
{
    (void)unused;
    gn_sim *sim = sim_of_mover(self);
    return sim != NULL ? PyFloat_FromDouble(gn_token_priority(sim, self->token)) : NULL;
}

static PyObject *get_chars(token_object *self, void *unused)
{
    (void)unused;
    gn_sim *sim = sim_of(self);
    PyObject *chars = sim != NULL ? PyDict_New() : NULL;
    gn_char next;
    for (size_t cursor = 0; chars != NULL && gn_token_next_char(sim, self->token, &cursor, &next);) {
        PyObject *value = gnpy_from_value(next.value);
        if (value == NULL || PyDict_SetItemString(chars, next.name, value) < 0)
            Py_CLEAR(chars);
        Py_XDECREF(value);
    }
    return gnpy_read_only(chars);
}

static PyObject *apply(token_object *self, void (*change)(gn_sim *, gn_token *, double), PyObject *argument)
{
    double number = PyFloat_AsDouble(argument);
    gn_sim *sim = PyErr_Occurred() ? NULL : sim_of_mover(self);
    if (sim == NULL)
        return NULL;
    change(sim, self->token, number);
    return gnpy_state_outcome(self->state);
}

static int set_priority(token_object *self, PyObject *priority, void *unused)
{
    (void)unused;
    PyObject *none = apply(self, gn_token_set_priority, priority != NULL ? priority : Py_None);
    Py_XDECREF(none);
    return none != NULL ? 0 : -1;
}

static PyObject *hold(token_object *self, PyObject *duration)
{
    return apply(self, gn_token_hold, duration);
}

/* So that 0.1 + 0.2 ties with 0.3, as it does in a delay. */
static void hold_until_rounded(gn_sim *sim, gn_token *token, double time)
{
    gn_token_hold_until(sim, token, gn_sim_round_time(sim, time));
}

static PyObject *hold_until(token_object *self, PyObject *time)
{
    return apply(self, hold_until_rounded, time);
}

static PyObject *release(token_object *self, PyObject *unused)
{
    (void)unused;
    gn_sim *sim = sim_of_mover(self);
    if (sim == NULL)
        return NULL;
    gn_token_release(sim, self->token);
    return gnpy_state_outcome(self->state);
}

static bool note_removal(gnpy_state *state, gn_token *token)
{
    if (state->removed == NULL && (state->removed = PyDict_New()) == NULL)
        return false;
    PyObject *address = PyLong_FromVoidPtr(token), *now = PyLong_FromUnsignedLongLong(++state->clock);
    bool noted = address != NULL && now != NULL && PyDict_SetItem(state->removed, address, now) == 0;
    Py_XDECREF(address);
    Py_XDECREF(now);
    return noted;
}

static PyObject *remove_token(token_object *self, PyObject *unused)
{
    (void)unused;
    gn_sim *sim = sim_of_mover(self);
    if (sim == NULL || !note_removal(self->state, self->token))
        return NULL;
    gn_token_remove(sim, self->token);
    return gnpy_state_outcome(self->state);
}

static PyObject *history(token_object *self, PyObject *key)
{
    const char *name = gnpy_text(key);
    gn_sim *sim = name != NULL ? sim_of(self) : NULL;
    return sim != NULL ? gnpy_from_value(gn_token_history(sim, self->token, name)) : NULL;
}

static PyObject *represent(token_object *self)
{
    PyObject *chars = get_chars(self, NULL);
    if (chars == NULL) {
        PyErr_Clear();
        return PyUnicode_FromString("<Token, out of reach>");
    }
    PyObject *text = PyUnicode_FromFormat("<Token %s %R>", gn_token_id(self->state->sim, self->token), chars);
    Py_DECREF(chars);
    return text;
}

static PyGetSetDef properties[] = {
    {"id", (getter)get_id, NULL, "Its name.", NULL},
    {"place", (getter)get_place, NULL, "The id of the place where it is.", NULL},
    {"priority", (getter)get_priority, (setter)set_priority, "Higher goes first.", NULL},
    {"chars", (getter)get_chars, NULL, "A read-only copy of all its characteristics.", NULL},
    {0},
};

static PyMethodDef methods[] = {
    {"hold", (PyCFunction)hold, METH_O, "Keeps it in its place for so long; with inf, until it is released."},
    {"hold_until", (PyCFunction)hold_until, METH_O, "Keeps it in its place until that time."},
    {"release", (PyCFunction)release, METH_NOARGS, "Ends its hold."},
    {"remove", (PyCFunction)remove_token, METH_NOARGS, "Makes it leave the net now."},
    {"history", (PyCFunction)history, METH_O, "The values that a characteristic remembers, oldest first."},
    {0},
};

static PyMappingMethods mapping = {.mp_subscript = (binaryfunc)get_item, .mp_ass_subscript = (objobjargproc)write_char};
static PySequenceMethods sequence = {.sq_contains = (objobjproc)contains};

PyTypeObject gnpy_token_type = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "gnet.Token",
    .tp_doc = "A token in a run, whose characteristics are its attributes and its items.",
    .tp_basicsize = sizeof(token_object),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC,
    .tp_dealloc = (destructor)dealloc,
    .tp_traverse = (traverseproc)traverse,
    .tp_repr = (reprfunc)represent,
    .tp_getattro = get_attribute,
    .tp_setattro = set_attribute,
    .tp_as_mapping = &mapping,
    .tp_as_sequence = &sequence,
    .tp_getset = properties,
    .tp_methods = methods,
};
