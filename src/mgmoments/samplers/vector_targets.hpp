// Comes before any of Highway's headers.
#pragma once

// Each target costs compile time, and few processors have SSSE3 but not SSE4.
#define HWY_DISABLED_TARGETS HWY_SSSE3
