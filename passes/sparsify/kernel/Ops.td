include "LinkOps.td"
include "TensorOps.td"
