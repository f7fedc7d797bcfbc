#pragma once

namespace spcc {

/// How sparse values are held inside the object.
enum class Storage { Buffers, Runtime };

} // namespace spcc
