// Text, encodings, files and INI files.
#include <locale.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wchar.h>

#include "base/digest.h"
#include "base/encoding.h"
#include "base/fixture.h"
#include "base/ini_file.h"

START_TEST(reads_text_however_it_was_saved)
{
    const bytes saved[] = {
        BYTES("a\n\xc3\xa9\n"),
        BYTES("\xef\xbb\xbf\x61\r\n\xc3\xa9\r\n"),
        BYTES("a\r\xc3\xa9\r"),
        BYTES("a\r\r\n\xc3\xa9\r\r\n"),
        BYTES("a\r\n\xe9\r\n"),
        BYTES("a\r\n\xe9\r\n\x1a"),
        BYTES("\xff\xfe\x61\0\r\0\n\0\xe9\0\n\0"),
        BYTES("\xfe\xff\0a\0\n\0\xe9\0\n"),
        BYTES("a\0\n\0\xe9\0\n\0"),
        BYTES("\0a\0\n\0\xe9\0\n"),
    };
    for (size_t i = 0; i < COUNT_OF(saved); i++)
        ck_assert_msg(text_equal(encoding_clean(p, saved[i]), "a\n\xc3\xa9\n"), "form %zu", i);
    ck_assert_str_eq(encoding_clean(p, BYTES("\x80")), "\xe2\x82\xac");
    ck_assert_str_eq(encoding_clean(p, BYTES("\x81")), "\xc2\x81");
    ck_assert_str_eq(encoding_clean(p, BYTES("")), "");
    ck_assert_ptr_null(encoding_clean(p, BYTES("\177ELF\0\0")));
    ck_assert_ptr_null(encoding_clean(p, BYTES("\xff\xfe\x61")));
}
END_TEST

// The C library is the second opinion on what UTF-8 is.
static bool is_valid(const char *text, bool allow_controls)
{
    mbstate_t state = {0};
    for (size_t length = 0; *text; text += length) {
        wchar_t c = 0;
        length = mbrtowc(&c, text, strlen(text), &state);
        bool is_control = (c < 0x20 && c != '\n' && c != '\t') || (c >= 0x7f && c < 0xa0);
        if (length > 4 || c > 0x10ffff || (is_control && !allow_controls))
            return false;
    }
    return true;
}

START_TEST(any_bytes_become_valid_utf8)
{
    ck_assert_ptr_nonnull(setlocale(LC_CTYPE, "C.UTF-8"));
    for (int i = 0; i < 3000; i++) {
        const char *text =
            random_text(i % 2 ? NULL : "a\r\n\x1b\x80\x90\xa0\xbf\xc0\xc2\xe0\xed\xf0\xf4", 30);
        size_t limit = random_below(40);
        const char *printable = encoding_printable(p, text, limit);
        ck_assert(is_valid(printable, false) && strlen(printable) <= limit + 6);
        ck_assert_str_eq(encoding_printable(p, printable, 100), printable);
        ck_assert_ptr_null(strpbrk(encoding_one_line(p, text, limit), "\n\t"));
        const char *clean = encoding_clean(p, bytes_of(text));
        ck_assert(!clean || (is_valid(clean, true) && !strchr(clean, '\r')));
    }
}
END_TEST

START_TEST(printable_text_keeps_letters_whole)
{
    ck_assert_str_eq(encoding_printable(p, "\033[1m\xc3\xa9\xff", 99), "?[1m\xc3\xa9?");
    ck_assert_str_eq(encoding_printable(p, text_format(p, "a\xe2\x80%cz", 0xae), 99), "a?z");
    ck_assert_str_eq(encoding_printable(p, "a\xc3\xa9z", 2), "a\xc3\xa9...");
    // Too long a form, half of a UTF-16 pair, past the last character, and cut short.
    ck_assert_str_eq(encoding_printable(p, "\xc0\xaf \xed\xa0\x80 \xf4\x90\x80\x80 \xe2\x82", 99),
                     "?? ??? ???? ??");
    ck_assert_uint_eq(encoding_width("a\xc3\xa9"), 2);
}
END_TEST

// The alphabet spells no command, so faulty quoting could run nothing.
START_TEST(the_shell_reads_quoted_words_back)
{
    text_list words = {0};
    const char *command = "printf '%s/'";
    for (int i = 0; i < 200; i++) {
        text_list_add(p, &words, random_text("q '\"\\$`*?~#;(){}!\n\t=-\xe9", 8));
        command = text_format(p, "%s %s", command, text_shell_word(p, words.items[i]));
    }
    FILE *shell = popen(command, "r"); // NOLINT(cert-env33-c): the shell is the judge
    ck_assert_ptr_nonnull(shell);
    char printed[4096] = "";
    ck_assert_uint_gt(fread(printed, 1, sizeof printed - 1, shell), 0);
    ck_assert_int_eq(pclose(shell), 0);
    ck_assert_str_eq(printed, text_format(p, "%s/", text_join(p, words, "/")));
    ck_assert_str_eq(text_shell_word(p, "labs/04-x"), "labs/04-x");
}
END_TEST

START_TEST(numbers_are_plain_digits)
{
    uint64_t number = 0;
    ck_assert(text_to_number("18446744073709551615", &number) && number == UINT64_MAX);
    ck_assert(text_to_number("010", &number) && number == 10);
    const char *const bad[] = {"", "-1", "+1", " 1", "1.0", "0x1", "18446744073709551616"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        ck_assert_msg(!text_to_number(bad[i], &number), "%s", bad[i]);
}
END_TEST

START_TEST(digests_are_sha256)
{
    ck_assert(text_starts(digest_hex(p, BYTES("abc")), "ba7816bf8f01cfea414140de5dae2223"));
    ck_assert_uint_eq(digest_number(BYTES("abc")), 0xba7816bf8f01cfea);
}
END_TEST

START_TEST(reads_only_small_regular_files)
{
    bytes contents = {0};
    const char *path = put_file("file", BYTES("a\0b"));
    ck_assert(file_read(p, path, 3, &contents, &f) && contents.size == 3);
    ck_assert(!file_read(p, path, 2, &contents, &f));
    assert_has(f.message, "has 3 bytes, and the limit is 2");
    ck_assert_int_eq(mkfifo(in_scratch("pipe"), 0600), 0);
    ck_assert(!file_read(p, in_scratch("pipe"), KIB, &contents, &f));
    assert_has(f.message, "not a regular file");
}
END_TEST

START_TEST(links_are_not_followed)
{
    const char *secret = put_file("outside/secret", BYTES("kept"));
    const char *job = path_parent(p, put_file("job/own", BYTES("own")));
    ck_assert_int_eq(symlink(secret, in_scratch("job/file")), 0);
    ck_assert_int_eq(symlink("../outside", in_scratch("job/folder")), 0);

    bytes contents = {0};
    ck_assert(file_read_beneath(p, job, "own", KIB, &contents, &f));
    ck_assert(!file_read_beneath(p, job, "file", KIB, &contents, &f));
    ck_assert(!file_read_beneath(p, job, "folder/secret", KIB, &contents, &f));
    assert_has(f.message, "symbolic link");

    text_list copied = {0};
    ck_assert(folder_copy(job, in_scratch("copy"), &f));
    ck_assert(folder_list(p, in_scratch("copy"), &copied, &f));
    ck_assert_str_eq(text_join(p, copied, " "), "own");

    ck_assert(file_write(in_scratch("job/file"), BYTES("new"), &f));
    ck_assert(folder_remove(job));
    ck_assert_str_eq(file_read_text(p, secret, KIB, &f), "kept");
}
END_TEST

START_TEST(a_failed_write_leaves_nothing)
{
    put_file("taken/file", BYTES(""));
    ck_assert(!file_store(in_scratch("taken"), BYTES("x"), &f));
    text_list names = {0};
    ck_assert(folder_list(p, scratch, &names, &f));
    ck_assert_str_eq(text_join(p, names, " "), "taken");
}
END_TEST

START_TEST(ini_keeps_lines_and_joins_long_values)
{
    ini_file ini = {0};
    ck_assert(ini_file_parse(p, "x.ini",
                             "; note\n[ Check  One ]\nHint = a; b\n  [c] = d\n# note\n"
                             "key=\n[empty]\n",
                             &ini, &f));
    ck_assert_uint_eq(ini.sections.count, 2);
    const ini_section *first = &ini.sections.items[0];
    ck_assert(text_equal(first->kind, "check") && text_equal(first->name, "One"));
    ck_assert_uint_eq(first->entries.count, 2);
    ck_assert_str_eq(first->entries.items[0].key, "hint");
    ck_assert_str_eq(first->entries.items[0].value, "a; b [c] = d");
    ck_assert_uint_eq(first->entries.items[1].line, 6);
    ck_assert_uint_eq(ini.sections.items[1].line, 7);
}
END_TEST

START_TEST(ini_continues_only_under_deeper_indentation)
{
    ini_file ini = {0};
    ck_assert(ini_file_parse(p, "x.ini", " [a]\n  k = 1\n    2\n  m = 3\n [b]\n", &ini, &f));
    ck_assert_uint_eq(ini.sections.count, 2);
    ck_assert_uint_eq(ini.sections.items[0].entries.count, 2);
    ck_assert_str_eq(ini.sections.items[0].entries.items[0].value, "1 2");
}
END_TEST

START_TEST(ini_takes_colons_and_comments_after_a_key)
{
    ini_file ini = {0};
    ck_assert(
        ini_file_parse(p, "x.ini", "[a] ; why\nk: 1=2 ; why\n  3 ; 4\nm = ; why\n", &ini, &f));
    ck_assert_str_eq(ini.sections.items[0].entries.items[0].value, "1=2 3 ; 4");
    ck_assert_str_eq(ini.sections.items[0].entries.items[1].value, "");
}
END_TEST

START_TEST(ini_complaints_name_the_line)
{
    const char *const bad[][2] = {
        {"\nk = 1\n", "x.ini:2: 'k' stands before the first [section]"},
        {"[a]\n\nwords\n", "x.ini:3: expected 'key = value'"},
        {"[a\n", "x.ini:1: expected"},
        {text_format(p, "[a]\nk = %0187d\n", 0), "x.ini:2: a line may hold 190 bytes"},
    };
    ini_file ini = {0};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        ck_assert(!ini_file_parse(p, "x.ini", bad[i][0], &ini, &f));
        assert_has(f.message, bad[i][1]);
    }
    ck_assert(ini_file_parse(p, "x.ini", text_format(p, "[a]\nk = %0186d\n", 0), &ini, &f));
    ck_assert_uint_eq(strlen(ini.sections.items[0].entries.items[0].value), 186);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("base/base");
    TCase *tests = fixture_case(suite);
    tcase_add_test(tests, reads_text_however_it_was_saved);
    tcase_add_test(tests, any_bytes_become_valid_utf8);
    tcase_add_test(tests, printable_text_keeps_letters_whole);
    tcase_add_test(tests, the_shell_reads_quoted_words_back);
    tcase_add_test(tests, numbers_are_plain_digits);
    tcase_add_test(tests, digests_are_sha256);
    tcase_add_test(tests, reads_only_small_regular_files);
    tcase_add_test(tests, links_are_not_followed);
    tcase_add_test(tests, a_failed_write_leaves_nothing);
    tcase_add_test(tests, ini_keeps_lines_and_joins_long_values);
    tcase_add_test(tests, ini_continues_only_under_deeper_indentation);
    tcase_add_test(tests, ini_takes_colons_and_comments_after_a_key);
    tcase_add_test(tests, ini_complaints_name_the_line);
    return suite;
}
