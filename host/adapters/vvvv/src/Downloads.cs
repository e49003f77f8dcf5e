using System.Runtime.InteropServices;
using static VL.Pinhole.Native;

namespace VL.Pinhole;

/// <summary>An output of the native graph. Updating one runs the nodes that it is linked to.</summary>
public abstract unsafe class Sink : Node
{
    private const string Input = "input";
    private long lastFrame = -1;
    private int unread;

    private protected Sink() { }

    /// <summary>The passes, conversions and memory of the graph that this node is part of.</summary>
    public string DescribePlan()
    {
        lock (Lock)
        {
            try
            {
                nint text = 0;
                if (Network is not null)
                    Check(ph_graph_plan(Network.Graph, 0, out text));
                return Text(text);
            }
            catch (PinholeException failure)
            {
                return failure.Message;
            }
        }
    }

    /// <summary>Runs a frame and takes the results that have arrived. Says whether any has.</summary>
    private protected bool Fetch(GpuData? source, bool wait, out string error)
    {
        bool isNew = false;
        string problem = "";
        Link(Input, source);
        try
        {
            if (Links.Count == 0)
            {
                Network?.Leave(this);
                Clear();
            }
            else
            {
                Network network = Network.Around(this);
                network.Run(lastFrame, wait);
                problem = network.Error;
                isNew = network.Has(this) && Read(network, wait);
                network.HandOutWarnings();
            }
        }
        catch (PinholeException failure)
        {
            problem = problem == "" ? failure.Message : problem;
        }
        error = Report(problem);
        return isNew;
    }

    private bool Read(Network network, bool wait)
    {
        // What has arrived is taken first, to make room for the request.
        bool isNew = TakeResults(network.Graph, wait);
        bool isUnseen = lastFrame != network.Frames;
        lastFrame = network.Frames;
        if (isUnseen && Check(ph_graph_request(network.Graph, Name)))
            unread++;
        return (wait && TakeResults(network.Graph, wait)) || isNew;
    }

    private bool TakeResults(NativeGraph graph, bool wait)
    {
        int before = unread;
        for (Result result; unread > 0;)
        {
            int status = ph_graph_read(graph, Name, wait ? 1 : 0, &result);
            unread -= status == Busy ? 0 : 1;
            if (!Check(status))
                break;
            Take(result);
        }
        return unread < before;
    }

    private protected abstract void Take(Result result);

    private protected abstract void Clear();

    private protected void Expect(bool holds, string wanted)
    {
        if (!holds)
            throw new PinholeException($"{Name}: \"{Links[Input]}\" is not {wanted}");
    }

    /// <summary>Results are copied, because the library's memory goes with the next edit.</summary>
    private protected static ReadOnlyMemory<T> CopyRows<T>(Result result, int rowBytes, ref T[] room)
        where T : unmanaged
    {
        int count = rowBytes / sizeof(T) * result.Height;
        if (room.Length < count)
            room = new T[count];
        Span<byte> bytes = MemoryMarshal.AsBytes(room.AsSpan());
        for (int row = 0; row < result.Height; row++)
            new Span<byte>(result.Data + row * result.Stride, rowBytes).CopyTo(bytes[(row * rowBytes)..]);
        return room.AsMemory(0, count);
    }

    internal override void Describe(nint edit, bool isNew) =>
        ph_edit_link(edit, Name, Links.GetValueOrDefault(Input)?.ToString());

    internal override void Remove(nint edit, string name) => ph_edit_link(edit, name, null);

    /// <summary>The graph would keep the memory of unread results.</summary>
    internal override void Displace(NativeGraph graph)
    {
        for (Result result; unread > 0; unread--)
            _ = ph_graph_read(graph, Name, 1, &result);
        lastFrame = -1;
    }
}

/// <summary>Runs the nodes before it, and brings an image back to memory.</summary>
public sealed class Download : Sink
{
    private byte[] room = [];
    private (ReadOnlyMemory<byte> Pixels, int Width, int Height, Format Format, int Stride) last;

    /// <summary>Call it in every frame.</summary>
    /// <param name="pixels">The next call may overwrite them. Empty until the first image.</param>
    /// <param name="width">In pixels.</param>
    /// <param name="height">In pixels.</param>
    /// <param name="format">As the node before it gives it.</param>
    /// <param name="stride">Bytes from a row to the next.</param>
    /// <param name="isNew">An image has arrived since the last call.</param>
    /// <param name="error">What is wrong with the linked nodes. They run on as they last worked.</param>
    /// <param name="input">The image.</param>
    /// <param name="wait">Waits for this frame's result, instead of giving the last that is ready.</param>
    public void Update(
        out ReadOnlyMemory<byte> pixels, out int width, out int height, out Format format,
        out int stride, out bool isNew, out string error, GpuImage? input = null, bool wait = false)
    {
        lock (Lock)
        {
            isNew = Fetch(input, wait, out error);
            (pixels, width, height, format, stride) = last;
        }
    }

    private protected override void Take(Result result)
    {
        Expect(result.Type == PinType.Image, "an image");
        int stride = (int)ph_format_bytes(result.Format, result.Width, 1);
        last = (CopyRows(result, stride, ref room), result.Width, result.Height, result.Format, stride);
    }

    private protected override void Clear() => last = default;
}

/// <summary>Runs the nodes before it, and brings a matrix back to memory.</summary>
public sealed class DownloadMatrix : Sink
{
    private byte[] room = [];
    private (ReadOnlyMemory<byte> Elements, int Columns, int Rows, Format Format) last;

    /// <summary>Call it in every frame.</summary>
    /// <param name="elements">By rows, with no gaps. The next call may overwrite them.</param>
    /// <param name="columns">How many elements make a row.</param>
    /// <param name="rows">How many rows there are.</param>
    /// <param name="format">Of each element.</param>
    /// <param name="isNew">A matrix has arrived since the last call.</param>
    /// <param name="error">What is wrong with the linked nodes. They run on as they last worked.</param>
    /// <param name="input">The matrix.</param>
    /// <param name="wait">Waits for this frame's result, instead of giving the last that is ready.</param>
    public void Update(
        out ReadOnlyMemory<byte> elements, out int columns, out int rows, out Format format,
        out bool isNew, out string error, GpuMatrix? input = null, bool wait = false)
    {
        lock (Lock)
        {
            isNew = Fetch(input, wait, out error);
            (elements, columns, rows, format) = last;
        }
    }

    private protected override void Take(Result result)
    {
        Expect(result.Type == PinType.Matrix, "a matrix");
        int rowBytes = (int)ph_format_bytes(result.Format, result.Width, 1);
        last = (CopyRows(result, rowBytes, ref room), result.Width, result.Height, result.Format);
    }

    private protected override void Clear() => last = default;
}

/// <summary>Runs the nodes before it, and brings a list of records back to memory.</summary>
public sealed class DownloadList<T> : Sink where T : unmanaged
{
    private static readonly string Record = RecordAttribute.Of<T>() ?? typeof(T).Name;
    private static readonly byte[] RecordUtf8 = System.Text.Encoding.UTF8.GetBytes(Record);
    private static readonly string Wanted = $"a list of {Record}";
    private T[] room = [];
    private (ReadOnlyMemory<T> Records, int Found, int ImageWidth, int ImageHeight) last;

    /// <summary>Of the image that the records' positions are in; 0 if there is none.</summary>
    public int ImageWidth => last.ImageWidth;

    /// <summary>Of that image too.</summary>
    public int ImageHeight => last.ImageHeight;

    /// <summary>Call it in every frame.</summary>
    /// <param name="records">The next call may overwrite them.</param>
    /// <param name="found">More than the records if the list ran out of room.</param>
    /// <param name="isNew">A list has arrived since the last call.</param>
    /// <param name="error">What is wrong with the linked nodes. They run on as they last worked.</param>
    /// <param name="input">The list.</param>
    /// <param name="wait">Waits for this frame's result, instead of giving the last that is ready.</param>
    public void Update(
        out ReadOnlyMemory<T> records, out int found, out bool isNew, out string error,
        GpuList<T>? input = null, bool wait = false)
    {
        lock (Lock)
        {
            isNew = Fetch(input, wait, out error);
            (records, found, _, _) = last;
        }
    }

    private protected override unsafe void Take(Result result)
    {
        var name = MemoryMarshal.CreateReadOnlySpanFromNullTerminated((byte*)result.RecordName);
        Expect(name.SequenceEqual(RecordUtf8) && result.Stride == sizeof(T), Wanted);
        last = (CopyRows(result, sizeof(T), ref room), result.Found, result.ImageWidth, result.ImageHeight);
    }

    private protected override void Clear() => last = default;
}

/// <summary>Runs the nodes before it, and brings a value back.</summary>
public sealed class DownloadValue<T> : Sink where T : struct
{
    private T last;

    /// <summary>Call it in every frame.</summary>
    /// <param name="value">Zero until the first has arrived.</param>
    /// <param name="isNew">A value has arrived since the last call.</param>
    /// <param name="error">What is wrong with the linked nodes. They run on as they last worked.</param>
    /// <param name="input">The value.</param>
    /// <param name="wait">Waits for this frame's result, instead of giving the last that is ready.</param>
    public void Update(
        out T value, out bool isNew, out string error, GpuValue<T>? input = null, bool wait = false)
    {
        lock (Lock)
        {
            isNew = Fetch(input, wait, out error);
            value = last;
        }
    }

    private protected override unsafe void Take(Result result)
    {
        Expect(ph_type_numbers(result.Type) > 0, "a value");
        last = Values.FromNumbers<T>(new ReadOnlySpan<double>(result.Value, MaxNumbers));
    }

    private protected override void Clear() => last = default;
}
