/* The heap and the map, against plain arrays. */
#include "base/heap.h"
#include "base/map.h"
#include "base/splitmix.h"
#include "tests/harness.h"

enum { RANGE = 300, TURNS = 20000 };

static bool is_less(const size_t *a, const size_t *b)
{
    return *a < *b;
}

GNI_DEFINE_HEAP(numbers, size_t, is_less)

static void a_heap_gives_its_least_item(void)
{
    size_t items[RANGE], count = 0, copies[RANGE] = {0};
    for (uint64_t turn = 0; turn < TURNS; turn++) {
        size_t item = gni_splitmix(1, turn) % RANGE, least = 0;
        if (count == 0 || (count < RANGE && gni_splitmix(2, turn) % 5 < 3)) {
            numbers_push(items, count++, item);
            copies[item]++;
            continue;
        }
        while (copies[least] == 0)
            least++;
        copies[least]--;
        REQUIRE(numbers_pop(items, count--) == least);
    }
}

static void a_map_keeps_its_keys_through_removals(void)
{
    gni_map map = {0};
    uint32_t values[RANGE] = {0};
    for (uint32_t turn = 1; turn < TURNS; turn++) {
        size_t index = gni_splitmix(1, turn) % RANGE;
        uint64_t key = gni_splitmix(2, index);
        REQUIRE(gni_map_find_key(&map, key) == (values[index] != 0 ? values[index] : GNI_NOT_FOUND));
        values[index] = turn % 3 != 0 ? turn : 0;
        if (values[index] != 0)
            REQUIRE(gni_map_set_key(&map, key, turn));
        else
            gni_map_remove_key(&map, key);
    }
    gni_map_release(&map);
}

int main(void)
{
    return RUN_TESTS(TEST(a_heap_gives_its_least_item), TEST(a_map_keeps_its_keys_through_removals));
}
