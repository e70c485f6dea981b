"""The interpreter's settings for a server. benchmarks/load misses a target without either."""

import asyncio
import gc
import sys

_SWITCH_SECONDS = 0.00005
_YOUNG_PASS_SECONDS = 0.05
_FULL_PASS_SECONDS = 600
_NEVER = 2**31 - 1


async def keep_responsive() -> None:
    """Run it for as long as the process serves."""
    # A thread with long work must hand the interpreter back to other tables' moves promptly.
    sys.setswitchinterval(_SWITCH_SECONDS)
    # Views live just long enough to count as old, so with 500 tables open the usual thresholds
    # stop everything for a full pass every few seconds. Only closed sockets leave cycles behind.
    gc.set_threshold(700, 0, _NEVER)
    while True:
        for _ in range(round(_FULL_PASS_SECONDS / _YOUNG_PASS_SECONDS)):
            # By the clock this comes between moves. By a count it would come during one.
            await asyncio.sleep(_YOUNG_PASS_SECONDS)
            gc.collect(1)
        gc.collect()
