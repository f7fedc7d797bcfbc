CC = mpicc

main: main.c step.o
	$(CC) $(CFLAGS) -I. $^ $$(pkg-config --cflags --libs spcc) -o $@

step.o: step.mlir
	spcc $< -o $@ --header step.h
