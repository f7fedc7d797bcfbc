# pkg-config names the compiler, the target and the flags. To build for ARM:
#   make CC=aarch64-linux-gnu-gcc PKG_CONFIG_PATH=PREFIX/lib/aarch64-linux-gnu/pkgconfig
query = $(shell PKG_CONFIG_PATH='$(PKG_CONFIG_PATH)' pkg-config $(1) spcc)
SPCC := $(call query,--variable=spcc)
CPPFLAGS += -I. $(call query,--cflags)
LDLIBS += $(call query,--libs)

main: main.o model.o
main.o: model.h

%.o %.h: %.mlir $(SPCC)
	$(SPCC) $< --target $(call query,--variable=target) -o $*.o --header $*.h
