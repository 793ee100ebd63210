// Lab 17: seeded inputs, the CPU's answers, and what known mistakes would give.
//
// Parameters: the exponent p, and n candidates. They include the one of `k`, or else are random
// ones just below 2^bits. `below` bounds the sieve's primes. A kernel runs in groups of `local`,
// with `spare` whole groups beyond the work.
#include "reference.h"
#include "exact.h"

enum { WORDS = 3, LIST_SPAN = 4096, FOUND_ROOM = 8 };

typedef struct {
    uint32_t p;
    uint64_t first;
    size_t n;
} span;

static size_t words_for(size_t bits)
{
    return (bits + 31) / 32;
}

static void set_bit(uint32_t *mask, size_t i)
{
    mask[i / 32] |= 1U << i % 32;
}

static void clear_bit(uint32_t *mask, size_t i)
{
    mask[i / 32] &= ~(1U << i % 32);
}

static uint64_t random_below(ref_case *c, uint64_t bound)
{
    const uint64_t high = ref_random(c);
    return (high << 32 | ref_random(c)) % bound;
}

// Chooses n consecutive values of k.
static span make_span(ref_case *c, size_t n)
{
    const uint32_t p = (uint32_t)ref_param(c, "p");
    const uint64_t k = ref_param_or(c, "k", 0);
    uint64_t first = k <= n ? 1 : k - random_below(c, n);
    if (k == 0) {
        const uint128 last = exact_last_k(p, (unsigned)ref_param(c, "bits"));
        const uint64_t top = last < exact_largest_k(p) ? (uint64_t)last : exact_largest_k(p);
        first = top - n - random_below(c, top / 4 + 1);
    }
    ref_uint(c, "p", p);
    ref_ulong(c, "first", first);
    return (span){p, first, n};
}

static void launch(ref_case *c, const char *arguments, size_t n, size_t work)
{
    const size_t local = ref_param(c, "local");
    const size_t global = ref_round_up(work, local) + local * ref_param_or(c, "spare", 0);
    ref_uint(c, "n", (uint32_t)n);
    ref_launch(c, arguments, (ref_grid){.global = {global}, .local = {local}});
}

// ---- The sieve ----

static sieve_table make_table(ref_case *c, uint32_t p)
{
    const sieve_table table = exact_sieve_table(p, (uint32_t)ref_param_or(c, "below", SIEVE_BELOW));
    uint32_t *primes = ref_input(c, "primes", OCL_UINT, table.count);
    uint32_t *roots = ref_input(c, "roots", OCL_UINT, table.count);
    for (size_t j = 0; j < table.count; j++) {
        primes[j] = table.primes[j];
        roots[j] = table.roots[j];
    }
    return table;
}

// Whether a prime of the table divides q, and is not q.
static bool has_small_factor(const sieve_table *table, uint128 q)
{
    for (size_t j = 0; j < table->count && table->primes[j] < q; j++)
        if (q % table->primes[j] == 0)
            return true;
    return false;
}

static bool survives(const sieve_table *table, uint128 q)
{
    return (q % 8 == 1 || q % 8 == 7) && !has_small_factor(table, q);
}

static void suspect_own_primes(ref_case *c, span s, const sieve_table *table)
{
    uint32_t *mask = ref_suspect(c, "mask", "prime-sieved-out",
                                 "The only bits that are missing are those of candidates that "
                                 "are themselves in `primes`.");
    for (size_t i = 0; i < s.n; i++)
        if (exact_candidate(s.p, s.first + i) <= table->primes[table->count - 1])
            clear_bit(mask, i);
}

static void suspect_wrapped_shift(ref_case *c, span s, const sieve_table *table)
{
    uint32_t *mask = ref_suspect(c, "mask", "sieve-shift-wrapped",
                                 "A multiple that lies beyond a word has crossed out the bit at "
                                 "its offset modulo 32.");
    for (size_t start = 0; start < s.n; start += 32)
        for (size_t j = 0; j < table->count; j++) {
            const uint64_t prime = table->primes[j];
            const uint64_t offset = (table->roots[j] + prime - (s.first + start) % prime) % prime;
            if (offset >= 32)
                clear_bit(mask, start + offset % 32);
        }
}

static void suspect_extra_bits(ref_case *c, span s, const sieve_table *table)
{
    uint32_t *tail = ref_suspect(c, "mask", "bits-beyond-batch",
                                 "The last word has bits set for candidates from n up.");
    for (size_t i = s.n; i % 32 != 0; i++)
        if (survives(table, exact_candidate(s.p, s.first + i)))
            set_bit(tail, i);
    uint32_t *any_class = ref_suspect(c, "mask", "modulo-8-skipped",
                                      "Candidates that are 3 or 5 modulo 8 have survived.");
    for (size_t i = 0; i < s.n; i++)
        if (!has_small_factor(table, exact_candidate(s.p, s.first + i)))
            set_bit(any_class, i);
}

static void make_sieve(ref_case *c)
{
    const span s = make_span(c, ref_param(c, "n"));
    const sieve_table table = make_table(c, s.p);
    uint32_t *mask = ref_expect(c, "mask", OCL_UINT, words_for(s.n));
    for (size_t i = 0; i < s.n; i++)
        if (survives(&table, exact_candidate(s.p, s.first + i)))
            set_bit(mask, i);

    // With many primes a wrapped shift leaves only zeros, as many other mistakes do.
    if (table.primes[table.count - 1] < 64)
        suspect_wrapped_shift(c, s, &table);
    suspect_own_primes(c, s, &table);
    suspect_extra_bits(c, s, &table);
    ref_uint(c, "prime_count", table.count);
    launch(c, "p first primes roots prime_count mask n", s.n, words_for(s.n));
}

// ---- Compaction ----

static void suspect_one_word_each(ref_case *c, const uint32_t *mask, size_t words, size_t local)
{
    uint32_t *count = ref_suspect(c, "count", "words-beyond-group",
                                  "The count is that of one word for each work-item.");
    for (size_t i = 32 * local; i < 32 * words; i++)
        *count -= mask[i / 32] >> i % 32 & 1;
}

// About `eighths` bits in 8 are set. Unless that is none, the first and the last are among them.
static void make_compact(ref_case *c)
{
    const size_t words = ref_param(c, "words");
    const size_t eighths = ref_param_or(c, "eighths", 1);
    uint32_t *mask = ref_input(c, "mask", OCL_UINT, words);
    uint32_t *count = ref_expect(c, "count", OCL_UINT, 1);
    for (size_t i = 0; eighths > 0 && i < 32 * words; i++)
        if (ref_random(c) % 8 < eighths || i == 0 || i == 32 * words - 1) {
            set_bit(mask, i);
            ++*count;
        }

    uint32_t *list = ref_expect(c, "list", OCL_UINT, *count);
    for (uint32_t i = 0; i < 32 * words; i++)
        if (mask[i / 32] >> i % 32 & 1)
            *list++ = i;

    const size_t local = ref_param(c, "local");
    suspect_one_word_each(c, mask, words, local);
    ref_uint(c, "words", (uint32_t)words);
    ref_local(c, "scratch", 2 * local * sizeof(uint32_t));
    ref_launch(c, "mask list count scratch words", (ref_grid){.global = {local}, .local = {local}});
}

// ---- Arithmetic ----

// n increasing offsets within the span. One of them is that of `k`, if the case has one.
static const uint32_t *make_list(ref_case *c, span s, size_t n)
{
    const size_t step = s.n / n;
    uint32_t *list = ref_input(c, "list", OCL_UINT, n);
    for (size_t i = 0; i < n; i++)
        list[i] = (uint32_t)(i * step + random_below(c, step));
    const uint64_t k = ref_param_or(c, "k", 0);
    if (k != 0)
        list[(k - s.first) / step] = (uint32_t)(k - s.first);
    return list;
}

static void store(uint32_t *numbers, size_t i, uint128 value)
{
    for (size_t word = 0; word < WORDS; word++)
        numbers[WORDS * i + word] = (uint32_t)(value >> 32 * word);
}

// a * b + 1, from the products of b with each word of a, but with no carry into the top word.
static uint128 without_top_carry(uint64_t a, uint64_t b)
{
    const uint128 top = (uint128)(a >> 32) * b >> 32;
    return top << 64 | (uint64_t)(a * b + 1);
}

static void make_candidates(ref_case *c)
{
    const size_t n = ref_param(c, "n");
    const span s = make_span(c, n * LIST_SPAN);
    const uint32_t *list = make_list(c, s, n);
    uint32_t *q = ref_expect_2d(c, "q", OCL_UINT, n, WORDS);
    uint32_t *cut = ref_suspect(c, "q", "carry-lost", "Each q is right only in its low 64 bits.");
    uint32_t *low = ref_suspect(c, "q", "carry-lost",
                                "Each q lacks what the lowest word's product carries upwards.");
    const char *no_top = "The top word of q lacks the carry out of the middle word.";
    uint32_t *top[] = {ref_suspect(c, "q", "carry-lost", no_top),
                       ref_suspect(c, "q", "carry-lost", no_top)};
    for (size_t i = 0; i < n; i++) {
        const uint64_t k = s.first + list[i];
        const uint128 right = exact_candidate(s.p, k);
        store(q, i, right);
        store(cut, i, (uint64_t)right);
        store(low, i, (uint128)(2 * k >> 32) * s.p << 32 | (uint32_t)right);
        store(top[0], i, without_top_carry(2 * k, s.p));
        store(top[1], i, without_top_carry(k, 2 * (uint64_t)s.p));
    }
    launch(c, "p first list q n", n, n);
}

static void make_powers(ref_case *c)
{
    const size_t n = ref_param(c, "n");
    const span s = make_span(c, n * ref_param_or(c, "step", LIST_SPAN));
    const uint32_t *list = make_list(c, s, n);
    uint32_t *residue = ref_expect_2d(c, "residue", OCL_UINT, n, WORDS);
    const char *scaled = "Each residue is the right one times a power of 2^32, modulo q.";
    uint32_t *by_96 = ref_suspect(c, "residue", "still-in-montgomery-form", scaled);
    uint32_t *by_128 = ref_suspect(c, "residue", "still-in-montgomery-form", scaled);
    for (size_t i = 0; i < n; i++) {
        const uint128 q = exact_candidate(s.p, s.first + list[i]);
        store(residue, i, exact_power(2, s.p, q));
        store(by_96, i, exact_power(2, (uint128)s.p + 96, q));
        store(by_128, i, exact_power(2, (uint128)s.p + 128, q));
    }
    launch(c, "p first list residue n", n, n);
}

static bool is_factor(span s, size_t offset)
{
    return exact_power(2, s.p, exact_candidate(s.p, s.first + offset)) == 1;
}

static void make_trial(ref_case *c)
{
    const size_t n = ref_param(c, "n");
    const span s = make_span(c, n * ref_param_or(c, "step", 50));
    const uint32_t *list = make_list(c, s, n);
    ref_input(c, "hits", OCL_UINT, words_for(s.n));
    uint32_t *hits = ref_expect(c, "hits", OCL_UINT, words_for(s.n));
    ref_suspect(c, "hits", "factor-missed", "The list holds a factor, but no bit of hits is set.");
    for (size_t i = 0; i < n; i++)
        if (is_factor(s, list[i]))
            set_bit(hits, list[i]);
    launch(c, "p first list hits n", n, n);
}

// ---- The whole search ----

static void make_search(ref_case *c)
{
    const span s = make_span(c, ref_param(c, "n"));
    const sieve_table table = make_table(c, s.p);
    uint64_t *k = ref_expect(c, "k", OCL_ULONG, FOUND_ROOM);
    uint32_t *count = ref_expect(c, "count", OCL_UINT, 1);
    uint64_t *large = ref_suspect(c, "k", "prime-sieved-out",
                                  "The factors that are themselves in `primes` were not found.");
    for (size_t i = 0, large_count = 0; i < s.n; i++) {
        const uint128 q = exact_candidate(s.p, s.first + i);
        if (!survives(&table, q) || !is_factor(s, i) || ++*count > FOUND_ROOM)
            continue;
        k[*count - 1] = s.first + i;
        if (q > table.primes[table.count - 1])
            large[large_count++] = s.first + i;
    }
    if (large[0] == 0) // finding nothing has many other causes
        large[0] = k[0];

    const size_t batch = ref_param_or(c, "batch", s.n);
    ref_uint(c, "n", (uint32_t)s.n);
    ref_uint(c, "batch", (uint32_t)batch);
    ref_uint(c, "room", FOUND_ROOM);
    ref_work(c, "sieve", words_for(batch), 0);
}

int main(int argc, char **argv)
{
    static const ref_recipe recipes[] = {
        {"sieve", make_sieve},   {"compact", make_compact}, {"candidates", make_candidates},
        {"powers", make_powers}, {"trial", make_trial},     {"search", make_search},
    };
    return ref_main(argc, argv, recipes, sizeof recipes / sizeof recipes[0]);
}

// ---- Stand-ins: what the grader runs in place of a wrong kernel, to judge host.c ----

static span span_of(const ref_group *g)
{
    const span s = {(uint32_t)ref_size_arg(g, "p"), ref_size_arg(g, "first"), ref_size_arg(g, "n")};
    ref_assume(g, s.n >= 1);
    return s;
}

static bool passes_sieve(const ref_group *g, uint32_t p, uint64_t k)
{
    const uint128 q = exact_candidate(p, k);
    if (q % 8 != 1 && q % 8 != 7)
        return false;
    for (size_t j = 0, count = ref_size_arg(g, "prime_count"); j < count; j++) {
        const uint64_t prime = (uint64_t)ref_read(g, "primes", j);
        ref_require(g, prime > 2, "`primes` holds odd primes");
        if (k % prime == (uint64_t)ref_read(g, "roots", j) && q != prime)
            return false;
    }
    return true;
}

static void stand_in_sieve(const ref_group *g)
{
    const span s = span_of(g);
    for (size_t w = g->first[0]; w < g->end[0] && w < words_for(s.n); w++) {
        uint32_t word = 0;
        for (size_t i = 32 * w; i < 32 * w + 32 && i < s.n; i++)
            if (passes_sieve(g, s.p, s.first + i))
                set_bit(&word, i % 32);
        ref_write(g, "mask", w, word);
    }
}

static void stand_in_compact(const ref_group *g)
{
    const size_t words = ref_size_arg(g, "words");
    ref_require_power_of_two(g);
    ref_assume(g, g->count[0] == 1);
    ref_use_local(g, "scratch", 2 * g->size[0]);

    size_t count = 0;
    for (size_t w = 0; w < words; w++) {
        const int64_t word = ref_read(g, "mask", w);
        for (size_t bit = 0; bit < 32; bit++)
            if (word >> bit & 1)
                ref_write(g, "list", count++, (int64_t)(32 * w + bit));
    }
    ref_write(g, "count", 0, (int64_t)count);
}

static void stand_in_trial(const ref_group *g)
{
    const span s = span_of(g);
    for (size_t i = g->first[0]; i < g->end[0] && i < s.n; i++) {
        const size_t offset = (size_t)ref_read(g, "list", i);
        if (!is_factor(s, offset))
            continue;
        uint32_t word = (uint32_t)ref_read(g, "hits", offset / 32);
        set_bit(&word, offset % 32);
        ref_write(g, "hits", offset / 32, word);
    }
}

const ref_stand_in ref_stand_ins[] = {
    {"sieve",
     "uint p, ulong first, global const uint *primes, global const uint *roots, uint prime_count, "
     "global uint *mask, uint n",
     1, stand_in_sieve},
    {"compact",
     "global const uint *mask, global uint *list, global uint *count, local uint *scratch, uint "
     "words",
     1, stand_in_compact},
    {"trial", "uint p, ulong first, global const uint *list, global uint *hits, uint n", 1,
     stand_in_trial},
    {0},
};
