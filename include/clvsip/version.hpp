// The release of clVSIP. The build reads its version from here.
#pragma once

// NOLINTBEGIN(modernize-macro-to-enum): they are for #if
#define CLVSIP_VERSION_MAJOR 0
#define CLVSIP_VERSION_MINOR 2
#define CLVSIP_VERSION_PATCH 0
// NOLINTEND(modernize-macro-to-enum)

/// Rises with every release: 1.2.3 is 10203.
#define CLVSIP_VERSION                                                                             \
  (CLVSIP_VERSION_MAJOR * 10000 + CLVSIP_VERSION_MINOR * 100 + CLVSIP_VERSION_PATCH)
