/* The way from a run into Python: its functions, its signal handlers, and the GIL. */
#include "python/native/objects.h"

#include <math.h>
#include <time.h>

static const double SECONDS_BETWEEN_POLLS = 0.05;

static _Thread_local struct {
    PyObject *deferred;
    double next_poll;
    gn_trial *trial;
    gnpy_state *stepping;
} this_thread;

PyObject *gnpy_defer(PyObject *module, PyObject *exception)
{
    (void)module;
    if (this_thread.deferred == NULL)
        this_thread.deferred = Py_NewRef(exception);
    Py_RETURN_NONE;
}

PyObject *gnpy_take_deferred(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    PyObject *exception = this_thread.deferred;
    this_thread.deferred = NULL;
    return exception != NULL ? exception : Py_NewRef(Py_None);
}

/** The exception that is set, with its traceback. */
static PyObject *catch_exception(void)
{
    PyObject *type, *exception, *traceback;
    PyErr_Fetch(&type, &exception, &traceback);
    PyErr_NormalizeException(&type, &exception, &traceback);
    if (traceback != NULL)
        PyException_SetTraceback(exception, traceback);
    Py_XDECREF(type);
    Py_XDECREF(traceback);
    return exception;
}

static void let_go_of_gil(gnpy_state *state)
{
    if (state->holds_gil) {
        state->holds_gil = false;
        PyGILState_Release(state->gil);
    }
}

static bool poll_is_due(void)
{
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &clock);
    double now = (double)clock.tv_sec + 1e-9 * (double)clock.tv_nsec;
    if (now < this_thread.next_poll)
        return false;
    this_thread.next_poll = now + SECONDS_BETWEEN_POLLS;
    return true;
}

bool gnpy_keep_going(const gn_sim *sim, void *user)
{
    (void)user;
    /* The runs of MPI schedules and timed programs have a `user` of their own. */
    gnpy_state *state = gn_sim_user(sim) == this_thread.stepping ? this_thread.stepping : NULL;
    bool due = poll_is_due();
    if (state != NULL) {
        if (due || !state->called_lately)
            let_go_of_gil(state);
        state->called_lately = false;
    }
    if (due && this_thread.deferred == NULL) {
        PyGILState_STATE gil = PyGILState_Ensure();
        if (PyErr_CheckSignals() < 0)
            this_thread.deferred = catch_exception();
        PyGILState_Release(gil);
    }
    return this_thread.deferred == NULL && (this_thread.trial == NULL || gn_trial_keep_going(this_thread.trial));
}

void gnpy_heed(gn_trial *trial)
{
    this_thread.trial = trial;
}

gn_status gnpy_proceed(gn_sim *sim, bool single, double time, gn_error *error)
{
    gnpy_state *outer = this_thread.stepping;
    this_thread.stepping = gn_sim_user(sim);
    gn_status status = single        ? gn_sim_step(sim, error)
                       : isnan(time) ? gn_sim_run(sim, error)
                                     : gn_sim_advance(sim, time, error);
    let_go_of_gil(this_thread.stepping);
    this_thread.stepping = outer;
    return status;
}

/** Turns what a callable returned into what the engine wants. It may set an exception. */
typedef double interpreter(gn_sim *sim, PyObject *result);

typedef struct call {
    gn_sim *sim;
    gn_token *tokens[2]; /* NULL where it has none. */
    PyObject *function;
    interpreter *interpret;
} call;

/** The callable gets the first of the tokens and the state, as many as it takes. */
static PyObject *invoke(gnpy_state *state, const call *asked)
{
    size_t wanted = PyLong_AsSize_t(PyTuple_GET_ITEM(asked->function, 1)), tokens = 0;
    PyObject *arguments[3];
    bool complete = true;
    for (; tokens < wanted && tokens < 2 && asked->tokens[tokens] != NULL; tokens++)
        complete &= (arguments[tokens] = gnpy_token_create(state, asked->tokens[tokens], true)) != NULL;
    arguments[tokens] = (PyObject *)state;
    PyObject *callable = PyTuple_GET_ITEM(asked->function, 0);
    PyObject *result = complete ? PyObject_Vectorcall(callable, arguments, tokens + (tokens < wanted), NULL) : NULL;
    while (tokens > 0)
        Py_XDECREF(arguments[--tokens]);
    return result;
}

static void fail_with_exception(gn_sim *sim)
{
    PyObject *exception = catch_exception(), *text = PyObject_Str(exception);
    const char *message = text != NULL ? PyUnicode_AsUTF8(text) : NULL;
    PyErr_Clear();
    gn_sim_fail(sim, "%s: %s", Py_TYPE(exception)->tp_name, message != NULL ? message : "");
    if (gn_sim_user(sim) != NULL && this_thread.deferred == NULL)
        this_thread.deferred = Py_NewRef(exception);
    else if (PyErr_GivenExceptionMatches(exception, PyExc_KeyboardInterrupt))
        PyErr_SetInterrupt(); /* A sweep goes on after a failed run, so it must hear of this anew. */
    Py_XDECREF(text);
    Py_DECREF(exception);
}

static double call_with(gnpy_state *state, const call *asked)
{
    gn_sim *outer = state->sim;
    state->sim = asked->sim;
    state->in_callback = true;
    PyObject *result = invoke(state, asked);
    double answer = result != NULL ? asked->interpret(asked->sim, result) : 0;
    Py_XDECREF(result);
    state->in_callback = false;
    state->sim = outer;
    gnpy_state_expire(state);
    if (!PyErr_Occurred())
        return answer;
    fail_with_exception(asked->sim);
    return 0;
}

/* A sweep's runs have no State, and its threads are not Python's. */
static double call_in_sweep(const call *asked)
{
    PyGILState_STATE gil = PyGILState_Ensure();
    gnpy_state *state = (gnpy_state *)PyType_GenericAlloc(&gnpy_state_type, 0);
    double answer = 0;
    if (state != NULL) {
        state->driver = PyThread_get_thread_ident();
        answer = call_with(state, asked);
        Py_DECREF(state);
    } else {
        fail_with_exception(asked->sim);
    }
    PyGILState_Release(gil);
    return answer;
}

static double call_python(call asked)
{
    gnpy_state *state = gn_sim_user(asked.sim);
    if (gn_sim_stop(asked.sim) == GN_STOP_FAILED)
        return 0;
    if (state == NULL)
        return call_in_sweep(&asked);
    if (!state->holds_gil)
        state->gil = PyGILState_Ensure();
    state->holds_gil = state->called_lately = true;
    return call_with(state, &asked);
}

static double as_truth(gn_sim *sim, PyObject *result)
{
    ifs_pair degrees;
    if (PyList_Check(result) && PyList_GET_SIZE(result) == 2 && PyNumber_Check(PyList_GET_ITEM(result, 0))) {
        degrees.mu = PyFloat_AsDouble(PyList_GET_ITEM(result, 0));
        degrees.nu = PyErr_Occurred() ? 0 : PyFloat_AsDouble(PyList_GET_ITEM(result, 1));
        return !PyErr_Occurred() && gn_sim_judge(sim, degrees);
    }
    if (!PyTuple_Check(result))
        return PyObject_IsTrue(result) > 0;
    return PyArg_ParseTuple(result, "dd;a predicate's tuple must be two degrees, (mu, nu)", &degrees.mu, &degrees.nu) &&
           gn_sim_judge(sim, degrees);
}

static double as_number(gn_sim *sim, PyObject *result)
{
    (void)sim;
    return PyFloat_AsDouble(result);
}

static double as_nothing(gn_sim *sim, PyObject *result)
{
    (void)sim, (void)result;
    return 0;
}

/* What a lambda gives whose purpose is its effect: `cond and token.hold(1)`, `(a(), b())`, `sim.add_token(...)`. */
static bool is_no_value(PyObject *result)
{
    bool is_sequence = PyTuple_Check(result) || PyList_Check(result);
    for (Py_ssize_t i = 0; is_sequence && i < PySequence_Fast_GET_SIZE(result); i++) {
        PyObject *item = PySequence_Fast_GET_ITEM(result, i);
        if (PyTuple_Check(item) || PyList_Check(item) || !is_no_value(item))
            return false;
    }
    return is_sequence || result == Py_None || result == Py_False || Py_IS_TYPE(result, &gnpy_token_type);
}

/* Papers write a characteristic function as the value that it gives, so a value here is meant for the token. */
static double as_no_value(gn_sim *sim, PyObject *result)
{
    (void)sim;
    if (!is_no_value(result))
        PyErr_Format(PyExc_TypeError,
                     "the function returned %.60R, which no characteristic receives; assign it, as in "
                     "`token.x = ...`, and return nothing",
                     result);
    return 0;
}

bool gnpy_test(gn_sim *sim, gn_token *token, void *user)
{
    return call_python((call){sim, {token}, user, as_truth}) != 0;
}

void gnpy_act(gn_sim *sim, gn_token *token, void *user)
{
    call_python((call){sim, {token}, user, token != NULL ? as_no_value : as_nothing});
}

double gnpy_measure(gn_sim *sim, gn_token *token, void *user)
{
    return call_python((call){sim, {token}, user, as_number});
}

void gnpy_merge(gn_sim *sim, gn_token *absorber, gn_token *newcomer, void *user)
{
    call_python((call){sim, {absorber, newcomer}, user, as_no_value});
}
