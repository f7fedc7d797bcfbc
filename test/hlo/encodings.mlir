// RUN: spcc-hlo %s | FileCheck %s

#A = #sparse_tensor.encoding<{ dimLevelType = ["dense", "compressed"], dimOrdering = affine_map<(i, j) -> (j, i)>, pointerBitWidth = 16, indexBitWidth = 8 }>
#B = #sparse_tensor.encoding<{ lvlTypes = ["dense", "compressed"], dimToLvl = affine_map<(i, j) -> (j, i)>, posWidth = 16, crdWidth = 8 }>
#C = #sparse_tensor.encoding<{ map = (i, j) -> (j : dense, i : compressed), posWidth = 16, crdWidth = 8 }>
// CHECK: #[[CSC:.*]] = #sparse_tensor.encoding<{ map = (d0, d1) -> (d1 : dense, d0 : compressed), posWidth = 16, crdWidth = 8 }>
// CHECK: func @spellings(%arg0: tensor<2x2xf32, #[[CSC]]>, %arg1: tensor<2x2xf32, #[[CSC]]>, %arg2: tensor<2x2xf32, #[[CSC]]>)
func.func @spellings(%a: tensor<2x2xf32, #A>, %b: tensor<2x2xf32, #B>, %c: tensor<2x2xf32, #C>) {
  return
}

// -----
// CHECK: map = (d0, d1) -> (d0 : compressed(nonunique), d1 : singleton(nonordered))
func.func @properties(%a: tensor<2x2xf32, #sparse_tensor.encoding<{ dimLevelType = ["compressed-nu", "singleton-no"] }>>) {
  return
}

// -----
// CHECK: map = (d0, d1) -> (d0 floordiv 2 : dense, d1 floordiv 3 : compressed, d0 mod 2 : dense, d1 mod 3 : dense)
#BSR = #sparse_tensor.encoding<{
  dimLevelType = ["dense", "compressed", "dense", "dense"],
  higherOrdering = affine_map<(i, j) -> (i floordiv 2, j floordiv 3, i mod 2, j mod 3)>
}>
func.func @blocks(%a: tensor<5x7xf32, #BSR>) {
  return
}

// -----
// expected-error @below {{"packed" is not a level type}}
#A = #sparse_tensor.encoding<{ lvlTypes = ["packed"] }>

// -----
// expected-error @below {{a sparse encoding cannot have width = 8}}
#A = #sparse_tensor.encoding<{ lvlTypes = ["dense"], width = 8 }>
