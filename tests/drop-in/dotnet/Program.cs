// Calls the 88 core symbols as ManagedCuda does, and checks the results.
// Usage: Core ABI NPP_RELEASE [images]     With `images`, they come from libnppisu.

using System.Reflection;
using System.Runtime.InteropServices;

var (abi, release, useLibnppisu) = (args[0], args[1], args.Length > 2);
var major = release.Split('.')[0];
var native = Type.GetType(abi.Replace('-', '_').Replace('.', '_'), true);
var intSizes = native.GetMethod("nppsMalloc_8u").GetParameters()[0].ParameterType == typeof(int);

// "npps64_13" is NVIDIA's full file name if there is one, else the soname, else the bare name.
NativeLibrary.SetDllImportResolver(native.Assembly, (name, assembly, path) => Resolve(name));
nint Resolve(string name)
{
    // On Windows the names are those of the files, and .NET's own search finds them.
    if (OperatingSystem.IsWindows()) return NativeLibrary.Load(name, native.Assembly, null);
    var stem = $"lib{name.Split("64_")[0]}.so";
    foreach (var file in new[] { $"{stem}.{release}", $"{stem}.{major}", stem })
        if (NativeLibrary.TryLoad(file, native.Assembly, null, out var handle)) return handle;
    return 0;
}

foreach (var library in new[] { "npps", "nppist" })
{
    var isRnpp = NativeLibrary.TryGetExport(Resolve($"{library}64_{major}"), "rnppGetAbiName", out _);
    Expect(isRnpp, $"lib{library} is NVIDIA's");
}
Expect(Marshal.PtrToStringAnsi((nint)Invoke("rnppGetAbiName")) == abi, "rnpp has another ABI");
var backend = Marshal.PtrToStringAnsi((nint)Invoke("rnppGetBackendName"));
Expect(backend == Environment.GetEnvironmentVariable("EXPECTED_BACKEND"), $"the backend is {backend}");
var onGpu = backend == "cuda";

foreach (var form in new[] { "", "_Ctx" })
{
    Norm<float, float>("32f", form, [1, -12, 5], 3, 12);
    Norm<double, double>("64f", form, [1, -12, 5], 3, 12);
    Norm<short, float>("16s32f", form, [1, -32768, 5], 3, 32768);
    Norm<float, float>("32fc32f", form, [1, 1, -12, 5], 2, 13);
    Norm<double, double>("64fc64f", form, [1, 1, -12, 5], 2, 13);
    Norm<short, int>("16s32s_Sfs", form, [1, -12, 5], 3, 3, 2);
    foreach (var layout in new[] { "C1", "C3", "C4", "AC4" })
    {
        MinMax<byte>("8u", layout, form);
        MinMax<ushort>("16u", layout, form);
        MinMax<short>("16s", layout, form);
        MinMax<float>("32f", layout, form);
    }
}

void Norm<T, R>(string suffix, string form, T[] signal, int length, R expected, params object[] scale)
    where T : struct where R : struct
{
    var scratch = Scratch($"nppsNormInfGetBufferSize_{suffix}{form}", Size(length));
    var norm = Upload(new R[1]);
    Call($"nppsNorm_Inf_{suffix}{form}", [Upload(signal), Size(length), norm, .. scale, scratch]);
    Expect(Download<R>(norm, 1)[0].Equals(expected), $"the norm of {suffix}{form} is wrong");
}

// In row y, element i is 10 y + i + 1, so channel c runs from c + 1 to the last row's last pixel.
void MinMax<T>(string type, string layout, string form) where T : struct
{
    var (roi, channels) = (new NppiSize(5, 3), layout[^1] - '0');
    var results = layout == "AC4" ? 3 : channels;
    T[] Run(int first, int count) =>
        [.. Enumerable.Range(first, count).Select(n => (T)Convert.ChangeType(n, typeof(T)))];

    object[] allocation = [128, roi.Height, 128];
    var image = useLibnppisu ? (CUdeviceptr)Invoke("nppiMalloc_8u_C1", allocation) : Upload(new byte[384]);
    var step = (int)allocation[2];
    for (var y = 0; y < roi.Height; y++) Write(image.Pointer + y * step, Run(10 * y + 1, 5 * channels));

    var scratch = Scratch($"nppiMinMaxGetBufferHostSize_{type}_{layout}R{form}", roi);
    var (min, max) = (Upload(new T[4]), Upload(new T[4]));
    Call($"nppiMinMax_{type}_{layout}R{form}", [image, step, roi, min, max, scratch]);
    Expect(Download<T>(min, results).SequenceEqual(Run(1, results))
        && Download<T>(max, results).SequenceEqual(Run(21 + 4 * channels, results)),
        $"the range of {type}_{layout}R{form} is wrong");
}

object Size(int count) => intSizes ? count : new SizeT((nuint)count);

object Invoke(string name, params object[] arguments) =>
    native.GetMethod(name).Invoke(null, BindingFlags.DoNotWrapExceptions, null, arguments, null);

// Returns the arguments, as the call left those passed by reference.
object[] Call(string name, object[] arguments)
{
    if (name.EndsWith("_Ctx")) arguments = [.. arguments, new NppStreamContext()];
    var status = (int)Invoke(name, arguments);
    Expect(status == 0, $"{name} returned {status}");
    return arguments;
}

object Scratch(string query, object extent) => Invoke("nppsMalloc_8u", Call(query, [extent, Size(-1)])[1]);

CUdeviceptr Upload<T>(T[] values) where T : struct
{
    var memory = (CUdeviceptr)Invoke("nppsMalloc_8u", Size(Buffer.ByteLength(values)));
    Write(memory.Pointer, values);
    return memory;
}

void Write<T>(nint to, T[] values) where T : struct
{
    var bytes = MemoryMarshal.AsBytes(values.AsSpan()).ToArray();
    if (onGpu) Expect(cuMemcpyHtoD_v2(to, bytes, bytes.Length) == 0, "the copy failed");
    else Marshal.Copy(bytes, 0, to, bytes.Length);
}

T[] Download<T>(CUdeviceptr from, int count) where T : struct
{
    var bytes = new byte[count * Marshal.SizeOf<T>()];
    if (onGpu) Expect(cuMemcpyDtoH_v2(bytes, from.Pointer, bytes.Length) == 0, "the copy failed");
    else Marshal.Copy(from.Pointer, bytes, 0, bytes.Length);
    return MemoryMarshal.Cast<byte, T>(bytes).ToArray();
}

static void Expect(bool holds, string complaint)
{
    if (holds) return;
    Console.Error.WriteLine(complaint);
    Environment.Exit(1);
}

[DllImport("libcuda.so.1")]
static extern int cuMemcpyHtoD_v2(nint to, byte[] from, nint bytes);

[DllImport("libcuda.so.1")]
static extern int cuMemcpyDtoH_v2([Out] byte[] to, nint from, nint bytes);
