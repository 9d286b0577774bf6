// rowfold's version, for the preprocessor. CMakeLists.txt reads it from here.
#pragma once

/// 10000 * major + 100 * minor + patch
#define ROWFOLD_VERSION 200
