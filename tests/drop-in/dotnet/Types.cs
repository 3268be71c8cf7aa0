// The structs that ManagedCuda passes by value.

record struct CUdeviceptr(nint Pointer);

record struct SizeT(nuint Value);

record struct NppiSize(int Width, int Height);

record struct NppStreamContext(
    nint Stream, int Device, int Multiprocessors, int ThreadsPerMultiprocessor, int ThreadsPerBlock,
    SizeT SharedBytes, int Major, int Minor, uint Flags, int Reserved);
