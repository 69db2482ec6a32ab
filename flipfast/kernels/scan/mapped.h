/* Scans a part of a file where it lies in the page cache, which spares the copy that reading makes.
 *
 * Touching a mapped page that has been cut off the file raises SIGBUS. So while a scan runs, a handler jumps back out
 * of it, and the caller reads that part in the ordinary way. Any other SIGBUS goes to the handler that was there before.
 */
#pragma once

#include "cpu.h"

/* It may be cut short at any byte, so it must hold no lock or memory of its own. */
typedef void (*scan_function)(void *context, const uint8_t *data, size_t size);

#ifdef __linux__
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    uintptr_t start, length;
    sigjmp_buf way_out;
} guard;

static pthread_mutex_t guard_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_once_t guard_once = PTHREAD_ONCE_INIT;
static pthread_key_t guard_key; /* unlike a library's thread-local variable, reading it never allocates */
static struct sigaction other_handler;
static int guards; /* scans that are running */

static void on_bus_error(int number, siginfo_t *info, void *context) {
    (void)context;
    guard *mine = pthread_getspecific(guard_key);
    if (mine && info->si_code > 0 && (uintptr_t)info->si_addr - mine->start < mine->length) siglongjmp(mine->way_out, 1);
    sigaction(number, &other_handler, NULL);
    if (info->si_code <= 0) raise(number); /* one that was sent; a fault comes again by itself */
}

static void lock_guards(void) { pthread_mutex_lock(&guard_lock); }
static void unlock_guards(void) { pthread_mutex_unlock(&guard_lock); }

static void set_up_guards(void) {
    pthread_key_create(&guard_key, NULL);
    pthread_atfork(lock_guards, unlock_guards, unlock_guards);
}

/* The first scan to start installs the handler, and the last to end puts the other one back. */
static void set_guard(guard *mine) {
    struct sigaction ours = {.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO};
    pthread_once(&guard_once, set_up_guards);
    pthread_setspecific(guard_key, mine);
    lock_guards();
    if (mine && guards++ == 0) sigaction(SIGBUS, &ours, &other_handler);
    if (!mine && --guards == 0) sigaction(SIGBUS, &other_handler, NULL);
    unlock_guards();
}

/* Returns whether the scan has run to its end. */
static int scan_mapped(scan_function scan, void *context, int descriptor, uint64_t offset, size_t size) {
    sigset_t blocked; /* a fault while SIGBUS is blocked would end the process */
    if (pthread_sigmask(SIG_BLOCK, NULL, &blocked) || sigismember(&blocked, SIGBUS)) return 0;
    size_t before = offset % (size_t)sysconf(_SC_PAGESIZE);
    uint8_t *pages = mmap(NULL, before + size, PROT_READ, MAP_SHARED, descriptor, offset - before);
    if (pages == MAP_FAILED) return 0;

    guard mine = {.start = (uintptr_t)pages, .length = before + size};
    volatile int done = 0;
    set_guard(&mine);
    if (!sigsetjmp(mine.way_out, 1)) {
        scan(context, pages + before, size);
        done = 1;
    }
    set_guard(NULL);
    munmap((void *)mine.start, mine.length);
    return done;
}
#else
static int scan_mapped(scan_function scan, void *context, int descriptor, uint64_t offset, size_t size) { return 0; }
#endif
