// RUN: spcc-hlo %s

func.func @main(%a: tensor<3xf32>, %b: tensor<i32>) {
  // expected-error @below {{dynamic_slice: slice_sizes [4] must fit in [3]}}
  %0 = stablehlo.dynamic_slice %a, %b, sizes = [4] : (tensor<3xf32>, tensor<i32>) -> tensor<4xf32>
  return
}

// -----
func.func @main(%a: tensor<3xf32>) {
  // expected-error @below {{dynamic_slice: the number of start_indices must be 1, not 0}}
  %0 = stablehlo.dynamic_slice %a, sizes = [1] : (tensor<3xf32>) -> tensor<1xf32>
  return
}

// -----
func.func @main(%a: tensor<3xf32>, %b: tensor<4xf32>, %c: tensor<i32>) {
  // expected-error @below {{dynamic_update_slice: the update [4] must fit in [3]}}
  %0 = stablehlo.dynamic_update_slice %a, %b, %c : (tensor<3xf32>, tensor<4xf32>, tensor<i32>) -> tensor<3xf32>
  return
}

// -----
func.func @main(%a: tensor<5x3xf32>, %b: tensor<2x1xf32>) {
  // expected-error @below {{gather: the indices must hold integers}}
  %0 = "stablehlo.gather"(%a, %b) {dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 3>} : (tensor<5x3xf32>, tensor<2x1xf32>) -> tensor<2x3xf32>
  return
}

// -----
func.func @main(%a: tensor<5x3xf32>, %b: tensor<2x2xi32>) {
  // expected-error @below {{gather: the sizes of the index vector and of start_index_map differ: [2] and [1]}}
  %0 = "stablehlo.gather"(%a, %b) {dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 3>} : (tensor<5x3xf32>, tensor<2x2xi32>) -> tensor<2x3xf32>
  return
}

// -----
func.func @main(%a: tensor<5x3xf32>, %b: tensor<2x1xi32>) {
  // expected-error @below {{gather: the collapsed and batching slice_sizes [2] must fit in [1]}}
  %0 = "stablehlo.gather"(%a, %b) {dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 2, 3>} : (tensor<5x3xf32>, tensor<2x1xi32>) -> tensor<2x3xf32>
  return
}

// -----
func.func @main(%a: tensor<5x3xf32>, %b: tensor<2x1xi32>) {
  // expected-error @below {{gather: the result must have shape [2, 3], not [3, 2]}}
  %0 = "stablehlo.gather"(%a, %b) {dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 3>} : (tensor<5x3xf32>, tensor<2x1xi32>) -> tensor<3x2xf32>
  return
}

// -----
func.func @main(%a: tensor<5x3xf32>, %b: tensor<1xi32>) {
  // expected-error @below {{gather: offset_dims [1, 0] must be sorted}}
  %0 = "stablehlo.gather"(%a, %b) {dimension_numbers = #stablehlo.gather<offset_dims = [1, 0], start_index_map = [0]>, slice_sizes = array<i64: 1, 3>} : (tensor<5x3xf32>, tensor<1xi32>) -> tensor<1x3xf32>
  return
}

// -----
func.func @main(%a: tensor<5x3xf32>, %b: tensor<2x1xi32>) {
  // expected-error @below {{gather: the batching sizes differ: [5] and [2]}}
  %0 = "stablehlo.gather"(%a, %b) {dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [1], operand_batching_dims = [0], start_indices_batching_dims = [0], start_index_map = [1], index_vector_dim = 1>, slice_sizes = array<i64: 1, 1>} : (tensor<5x3xf32>, tensor<2x1xi32>) -> tensor<2xf32>
  return
}

// -----
func.func @main(%a: tensor<5x3xf32>, %b: tensor<2x1xi32>, %c: tensor<2x4xf32>) {
  // expected-error @below {{scatter: the update window [4] must fit in [3]}}
  %0 = "stablehlo.scatter"(%a, %b, %c) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (tensor<5x3xf32>, tensor<2x1xi32>, tensor<2x4xf32>) -> tensor<5x3xf32>
  return
}

// -----
func.func @main(%a: tensor<5x3xf32>, %b: tensor<2x1xi32>, %c: tensor<3x3xf32>) {
  // expected-error @below {{scatter: each update must have shape [2, ?], not [3, 3]}}
  %0 = "stablehlo.scatter"(%a, %b, %c) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (tensor<5x3xf32>, tensor<2x1xi32>, tensor<3x3xf32>) -> tensor<5x3xf32>
  return
}

// -----
func.func @main(%a: tensor<5x3xf32>, %b: tensor<2x1xi32>) {
  // expected-error @below {{scatter: there must be as many updates as inputs}}
  %0 = "stablehlo.scatter"(%a, %b) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (tensor<5x3xf32>, tensor<2x1xi32>) -> tensor<5x3xf32>
  return
}

// -----
func.func @main(%a: tensor<3xi1>) {
  // expected-error @below {{sort: dimension is -2, but must be in [0, 1)}}
  %0 = "stablehlo.sort"(%a) ({
  ^bb0(%x0: tensor<i1>, %x1: tensor<i1>):
    stablehlo.return %x0 : tensor<i1>
  }) {dimension = -2} : (tensor<3xi1>) -> tensor<3xi1>
  return
}

// -----
func.func @main(%a: tensor<3xf32>) {
  // expected-error @below {{sort: what the comparator returns must be}}
  %0 = "stablehlo.sort"(%a) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<3xf32>) -> tensor<3xf32>
  return
}
