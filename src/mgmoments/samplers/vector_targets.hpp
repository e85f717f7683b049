#pragma once

// Include before Highway. Each target costs compile time, and SSE4 serves where these would.
#define HWY_DISABLED_TARGETS (HWY_SSSE3)
