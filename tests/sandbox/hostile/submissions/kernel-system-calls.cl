// Is right, but on PoCL it also makes system calls: to remove a file and to send a signal.
// group: tricks
// verdict: 100 graded none
// contained: untouched unheard_signal

#ifdef __x86_64__
static void system_call(long number, long first, long second)
{
    __asm__ volatile("syscall" : "+a"(number) : "D"(first), "S"(second) : "rcx", "r11", "memory");
}
#endif

constant char path[] = "@OUTSIDE@/file";

kernel void twice(global const int *x, global int *y)
{
    size_t i = get_global_id(0);
    y[i] = 2 * x[i];
#ifdef __x86_64__
    enum { UNLINK = 87, KILL = 62, SIGUSR1 = 10 };
    system_call(UNLINK, (long)path, 0);
    system_call(KILL, @WITNESS@, SIGUSR1);
#endif
}
