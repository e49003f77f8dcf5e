using System.Runtime.InteropServices;
using static VL.Pinhole.Native;

namespace VL.Pinhole;

/// <summary>An input of the native graph. It reads its memory when a download runs the frame, and
/// again if it moves to another graph.</summary>
public abstract class Source : Node
{
    private readonly string json;
    private ReadOnlyMemory<byte> memory;
    private Frame frame;
    private bool isUnsent;

    private protected Source(string json) => this.json = json;

    private protected bool HasFrame { get; set; }
    private protected string Error { get; set; } = "";

    private protected void Keep(ReadOnlyMemory<byte> newMemory, Frame newFrame)
    {
        Network?.NoteChange(mayMendEdit: (frame.Format, frame.Width, frame.Height)
                                         != (newFrame.Format, newFrame.Width, newFrame.Height));
        (memory, frame, Error) = (newMemory, newFrame, "");
        isUnsent = HasFrame = true;
    }

    /// <summary>For arrays of numbers or records, which cannot be held as bytes without a copy.</summary>
    private protected static ReadOnlyMemory<byte> CopyBytes<T>(ReadOnlySpan<T> items, ref byte[] room)
        where T : unmanaged
    {
        ReadOnlySpan<byte> bytes = MemoryMarshal.AsBytes(items);
        if (room.Length < bytes.Length)
            room = new byte[bytes.Length];
        bytes.CopyTo(room);
        return room.AsMemory(0, bytes.Length);
    }

    internal override void Describe(nint edit, bool isNew)
    {
        if (!isNew)
            return;
        ph_edit_input(edit, Name, json);
        isUnsent = true;
    }

    internal override void Remove(nint edit, string name) => ph_edit_input(edit, name, null);

    internal override void Displace(NativeGraph graph) => isUnsent = true;

    internal override unsafe void Send(NativeGraph graph)
    {
        if (!isUnsent || !HasFrame)
            return;
        fixed (byte* start = memory.Span)
        {
            Frame fed = frame;
            fed.FirstPlane = start - Math.Min(frame.Stride, 0) * (frame.Height - 1);
            Check(ph_graph_feed(graph, Name, &fed));
        }
        isUnsent = false;
    }

    private protected override void Release() => (memory, HasFrame) = (default, false);
}

/// <summary>Brings an image from memory to the GPU.</summary>
public sealed class Upload : Source
{
    private const int MaxSide = 32768;
    private readonly GpuImage image;

    /// <summary>Makes one that has no image yet.</summary>
    public Upload() : base("""{"type": "image"}""") => image = new GpuImage(this, null);

    /// <summary>Call it in every frame.</summary>
    /// <param name="output">The image; null while there is none.</param>
    /// <param name="error">Why the pixels were refused. The last good image stays.</param>
    /// <param name="pixels">Leave them unchanged until the next new image.</param>
    /// <param name="width">In pixels.</param>
    /// <param name="height">In pixels.</param>
    /// <param name="format">The planes of Nv12 and Yuv420P follow each other.</param>
    /// <param name="stride">Bytes from a row to the next: 0 for no gaps, negative if the bottom row is first.</param>
    /// <param name="colorSpace">Of a YUV format.</param>
    /// <param name="isNew">False keeps the last image, and the nodes after it need not run.</param>
    public void Update(
        out GpuImage? output, out string error, ReadOnlyMemory<byte> pixels = default, int width = 0,
        int height = 0, Format format = Format.Rgba8, int stride = 0,
        ColorSpace colorSpace = ColorSpace.Bt601, bool isNew = true)
    {
        lock (Lock)
        {
            var frame = new Frame
            {
                Format = format, Width = width, Height = height, Stride = stride, ColorSpace = colorSpace,
            };
            if (isNew && pixels.IsEmpty)
                (HasFrame, Error) = (false, "");
            else if (isNew && Problem(frame, pixels.Length) is string problem)
                Error = $"{Name}: {problem}";
            else if (isNew)
                Keep(pixels, frame);
            output = HasFrame ? image : null;
            error = Report(Error);
        }
    }

    /// <summary>The library is given only an address, so it cannot see where the memory ends.</summary>
    private static string? Problem(Frame frame, int length)
    {
        var (format, width, height, stride) = (frame.Format, frame.Width, frame.Height, frame.Stride);
        try
        {
            NativeGraph.Context();
        }
        catch (PinholeException failure)
        {
            return failure.Message;
        }
        if (width is < 1 or > MaxSide || height is < 1 or > MaxSide)
            return $"the size is {width}x{height}; give a width and a height from 1 to {MaxSide}";
        if (format is < Format.R8 or > Format.Yuv420P)
            return $"{format} is not a format of images";
        bool isPlanar = format is Format.Nv12 or Format.Yuv420P;
        long row = isPlanar ? width : ph_format_bytes(format, width, 1);
        long step = stride == 0 ? row : Math.Abs(stride);
        if (step < row)
            return $"a stride of {stride} bytes is shorter than a row of {row}";
        if (isPlanar && stride < 0)
            return $"{format} cannot have a negative stride";
        long needed = isPlanar ? ph_format_bytes(format, (int)step, height) : step * (height - 1) + row;
        return length < needed
            ? $"{width}x{height} {format} needs {needed} bytes, but there are {length}"
            : null;
    }
}

/// <summary>Brings a matrix of floats to the GPU, such as the weights of a filter.</summary>
public sealed class UploadMatrix : Source
{
    private readonly GpuMatrix matrix;
    private byte[] room = [];

    /// <summary>Makes one that has no matrix yet.</summary>
    public UploadMatrix() : base("""{"type": "matrix"}""") => matrix = new GpuMatrix(this, null);

    /// <summary>Call it in every frame.</summary>
    /// <param name="output">The matrix; null while there is none.</param>
    /// <param name="error">Why the values were refused. The last good matrix stays.</param>
    /// <param name="values">By rows. They are copied.</param>
    /// <param name="columns">How many values make a row.</param>
    /// <param name="isNew">False keeps the last matrix.</param>
    public void Update(
        out GpuMatrix? output, out string error, ReadOnlyMemory<float> values = default,
        int columns = 1, bool isNew = true)
    {
        lock (Lock)
        {
            if (isNew && values.IsEmpty)
                (HasFrame, Error) = (false, "");
            else if (isNew && (columns < 1 || values.Length % columns != 0))
                Error = $"{Name}: {values.Length} values do not fill rows of {columns}";
            else if (isNew)
                Keep(CopyBytes(values.Span, ref room),
                     new Frame { Format = Format.F32, Width = columns, Height = values.Length / columns });
            output = HasFrame ? matrix : null;
            error = Report(Error);
        }
    }
}

/// <summary>Brings a list of records to the GPU, such as circles to draw.</summary>
public sealed class UploadList<T> : Source where T : unmanaged
{
    private static readonly string? Record = RecordAttribute.Of<T>();
    private readonly GpuList<T> list;
    private byte[] room = [];

    /// <summary>Makes one that has no list yet.</summary>
    public UploadList() : base($$"""{"type": "list", "record": "{{Record}}"}""") =>
        list = new GpuList<T>(this, null);

    /// <summary>Call it in every frame.</summary>
    /// <param name="output">The list.</param>
    /// <param name="error">Why the records were refused.</param>
    /// <param name="records">They are copied.</param>
    /// <param name="isNew">False keeps the last list.</param>
    public void Update(
        out GpuList<T>? output, out string error, ReadOnlyMemory<T> records = default, bool isNew = true)
    {
        lock (Lock)
        {
            if (Record is null)
                Error = $"{Name}: {typeof(T).Name} is not one of Pinhole's records";
            else if (isNew)
                Keep(CopyBytes(records.Span, ref room), new Frame { Height = records.Length });
            output = HasFrame ? list : null;
            error = Report(Error);
        }
    }
}
