#include "report/page/result.h"

static double number_of(const gn_item *item)
{
    return item->kind == GN_ITEM_COUNT ? (double)item->count : item->number;
}

static void take_field(gni_result_view *view, const gn_item *item)
{
    const gni_shown *shown = view->shown;
    while (shown->field != NULL && strcmp(shown->field, item->name) != 0)
        shown++;
    view->columns = shown->columns;
    if (shown->columns != NULL)
        gn_report_add_table(view->report, shown->title, shown->columns);
    else if (shown->field != NULL)
        gn_report_add_number(view->report, shown->title, number_of(item), shown->unit);
}

/* How many columns come before the one of that name, or all that are left. */
static size_t columns_before(const char **columns, const char *name)
{
    size_t count = 0;
    for (const char *at = *columns; *at != '\0'; count++) {
        size_t length = strcspn(at, "|");
        bool matches = name != NULL && strncmp(at, name, length) == 0 && name[length] == '\0';
        at += length + (at[length] == '|');
        if (matches) {
            *columns = at;
            break;
        }
    }
    return count;
}

/* A record may lack a field, whose cell stays empty. */
static void take_cell(gni_result_view *view, const gn_item *item)
{
    const char *before = view->next;
    size_t lacking = columns_before(&view->next, item->name);
    bool is_shown = view->next != before;
    while ((is_shown || item->kind == GN_ITEM_END) && lacking-- > 0)
        gn_report_add_cell(view->report, "%s", "");
    if (is_shown && item->kind == GN_ITEM_TEXT)
        gn_report_add_cell(view->report, "%s", item->text);
    else if (is_shown)
        gn_report_add_number_cell(view->report, number_of(item));
}

static void take(gn_sink *sink, const gn_item *item)
{
    gni_result_view *view = (gni_result_view *)sink;
    if (view->depth == 0)
        take_field(view, item);
    else if (view->depth == 1)
        view->next = view->columns;
    else if (view->depth == 2 && view->columns != NULL)
        take_cell(view, item);
    view->depth += item->kind == GN_ITEM_END ? -1 : item->kind >= GN_ITEM_RECORD;
}

gni_result_view gni_page_view(gn_report *report, const gni_shown *shown)
{
    return (gni_result_view){.sink.take = take, .report = report, .shown = shown};
}
