/* Ctrl-C and its kin end a run in good order, so that its files are finished. */
#include "cli/cli.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>

/* A second Ctrl-C ends the run at once, but not while finishing may simply be under way. */
enum { SECONDS_TO_FINISH = 3 };

static atomic_llong interrupted_at;

static void note_interrupt(int number)
{
    if (!interrupted_at) {
        interrupted_at = time(NULL);
    } else if (time(NULL) > interrupted_at + SECONDS_TO_FINISH) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

void catch_interrupts(void)
{
    const struct sigaction noted = {.sa_handler = note_interrupt};
    struct sigaction hang_up;
    sigaction(SIGINT, &noted, NULL);
    sigaction(SIGTERM, &noted, NULL);
    /* Under nohup, a closed terminal is meant to change nothing. */
    if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN)
        sigaction(SIGHUP, &noted, NULL);
    /* A closed pipe, or a limit on a file's size, is then a write that fails like any other. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

bool is_interrupted(void)
{
    return interrupted_at;
}
