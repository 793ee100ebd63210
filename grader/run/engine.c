#include "run/engine.h"

#include "base/encoding.h"
#include "judge/checks.h"
#include "judge/header_lines.h"

const case_set *engine_prepare(pool *p, const machine *w, const lab *l, uint64_t seed,
                               const char *only_case, fault *f)
{
    const case_set *k = case_set_prepare(p, w, l, seed, only_case, f);
    return k && checks_know_diagnoses(k, f) ? k : NULL;
}

static const char *replay_command(pool *p, const case_set *k, const engine_options *options)
{
    const char *replay = text_format(p, "clkit check %s", lab_number(p, k->lab));
    if (options->from)
        replay = text_format(p, "%s --from %s", replay, text_shell_word(p, options->from));
    if (options->device)
        replay = text_format(p, "%s --device %s", replay, text_shell_word(p, options->device));
    return encoding_one_line(p, replay, 8192);
}

result *engine_judge(pool *p, const evidence *e, const engine_options *options)
{
    result *r = checks_judge(p, e, replay_command(p, e->case_set, options));
    header_lines_in_result(p, e->case_set, r);
    return r;
}

result *engine_grade(pool *p, const case_set *k, const submission *files,
                     const engine_options *options)
{
    return engine_judge(p, engine_gather(p, k, files, options), options);
}
