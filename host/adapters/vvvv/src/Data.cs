namespace VL.Pinhole;

/// <summary>What a link carries: the name of a result that stays on the GPU.</summary>
public abstract class GpuData
{
    internal readonly Node Owner;
    private protected readonly string? Pin;

    private protected GpuData(Node owner, string? pin) => (Owner, Pin) = (owner, pin);

    internal bool IsSameAs(GpuData? other) => Owner == other?.Owner && Pin == other.Pin;

    /// <summary>Its name in plans and messages.</summary>
    public override string ToString() => Pin is null ? Owner.Name : $"{Owner.Name}.{Pin}";
}

/// <summary>An image on the GPU. <see cref="Download"/> fetches it.</summary>
public sealed class GpuImage : GpuData
{
    internal GpuImage(Node owner, string? pin) : base(owner, pin) { }
}

/// <summary>A matrix on the GPU. <see cref="DownloadMatrix"/> fetches it.</summary>
public sealed class GpuMatrix : GpuData
{
    internal GpuMatrix(Node owner, string? pin) : base(owner, pin) { }
}

/// <summary>A list of any kind of record on the GPU.</summary>
public class GpuList : GpuData
{
    internal GpuList(Node owner, string? pin) : base(owner, pin) { }

    /// <summary>Names its record, for a node that gives whatever kind it takes.</summary>
    public GpuList<T> As<T>() where T : unmanaged => new(Owner, Pin);
}

/// <summary>A list on the GPU. <see cref="DownloadList{T}"/> fetches it.</summary>
public sealed class GpuList<T> : GpuList where T : unmanaged
{
    internal GpuList(Node owner, string? pin) : base(owner, pin) { }
}

/// <summary>A value of any type on the GPU, which another node's Link pin takes as it is.</summary>
public class GpuValue : GpuData
{
    internal GpuValue(Node owner, string? pin) : base(owner, pin) { }
}

/// <summary>A value on the GPU. <see cref="DownloadValue{T}"/> fetches it.</summary>
public sealed class GpuValue<T> : GpuValue where T : struct
{
    internal GpuValue(Node owner, string? pin) : base(owner, pin) { }
}

/// <summary>A 3x3 matrix, by rows.</summary>
public readonly record struct Matrix3(
    float M11, float M12, float M13, float M21, float M22, float M23, float M31, float M32, float M33);

/// <summary>Says which kind of record a struct is laid out as.</summary>
[AttributeUsage(AttributeTargets.Struct)]
internal sealed class RecordAttribute(string name) : Attribute
{
    public string Name => name;

    public static string? Of<T>() =>
        (GetCustomAttribute(typeof(T), typeof(RecordAttribute)) as RecordAttribute)?.Name;
}

#pragma warning disable CS1591 // the names are those of the manual
/// <summary>How pixels, or the elements of a matrix, are stored.</summary>
public enum Format
{
    None,
    R8, R16, R32F, R32I, Rg32F, Rgba8, Rgba16, Rgba16F, Rgba32F,
    Rgb8, Bgr8, Bgra8, Yuyv, Nv12, Yuv420P,
    U8, F32, F64, C32, C64,
}

/// <summary>What the numbers of a YUV image mean.</summary>
public enum ColorSpace { Bt601, Bt601FullRange, Bt709, Bt709FullRange }
