// Each unit test program defines test_suite(), and main.c runs it.
#ifndef SUITE_H
#define SUITE_H

#include <check.h>

Suite *test_suite(void);

#endif
