using System.Globalization;
using System.Numerics;
using System.Reflection;
using VL.Pinhole;
using VL.Pinhole.Nodes;
using static Support;

/// <summary>Each updates its nodes in order, frame after frame, as a vvvv patch does.</summary>
static class Patches
{
    static Picture Input() => new(File.ReadAllBytes("input"), 67, 35);

    public static void Chain()
    {
        using Upload upload = new();
        using GaussianBlur blur = new();
        using Gamma gamma = new();
        using Invert invert = new();
        using Download download = new();
        void Frame(string name, float power, bool skipsBlur = false, bool inverts = true)
        {
            GpuImage image = upload.Send(Input());
            blur.Update(out var soft, out _, image, sigma: 2);
            gamma.Update(out var bright, out _, skipsBlur ? image : soft, power);
            invert.Update(out var negative, out _, bright, apply: inverts);
            File.WriteAllBytes(name, download.Fetch(negative).Bytes);
        }
        Frame("first", 1.5f);
        Console.Write(download.DescribePlan());
        Frame("changed", 0.7f);
        Frame("relinked", 0.7f, skipsBlur: true);
        Frame("bypassed", 0.7f, skipsBlur: true, inverts: false);
    }

    public static void German()
    {
        CultureInfo.CurrentCulture = new CultureInfo("de-DE");
        Assert($"{0.04f}" == "0,04");
        using Upload upload = new();
        using Gamma gamma = new();
        using Download download = new();
        // First as part of an edit, and in the end as a change of value.
        foreach (var (name, power) in new[] { ("edited", 0.04f), ("least", 0.01f), ("set", 0.04f) })
        {
            gamma.Update(out var bright, out string error, upload.Send(Input()), power);
            Assert(error == "", error);
            File.WriteAllBytes(name, download.Fetch(bright).Bytes);
        }
    }

    public static void Files()
    {
        using Upload upload = new();
        using Graph graph = new();
        using Dither thirdParty = new();
        using Download download = new(), other = new();
        var pins = new Dictionary<string, object> { ["power"] = 0.7f };
        string Frame(string name, string path = "grün €.json", bool reload = false)
        {
            GpuImage image = upload.Send(Input());
            graph.Update(out var output, out _, out string error, image, path, pins, reload);
            File.WriteAllBytes(name, download.Fetch(output).Bytes);
            return error;
        }
        Assert(Frame("set") == "");
        Assert(Frame("kept", "missing.json").Contains("missing.json"));
        pins = new() { ["powr"] = 0.7f };
        Assert(Frame("default").Contains("did you mean \"power\""));
        pins.Clear();
        File.Copy("edited.json", "grün €.json", overwrite: true);
        Assert(Frame("reloaded", reload: true) == "");
        Assert(Frame("by-name", "Dither") == "");
        thirdParty.Update(out var dithered, out _, upload.Send(Input()));
        File.WriteAllBytes("by-class", other.Fetch(dithered).Bytes);
    }

    public static void SizesAndStrides()
    {
        using Upload upload = new();
        using Invert invert = new();
        using Download same = new(), inverted = new();
        foreach (var (width, height) in new[] { (60, 60), (61, 60), (60, 61), (61, 61) })
        {
            foreach (int stride in new[] { width * 4, width * 4 + 13, -width * 4 - 4 })
            {
                Picture picture = Picture.Noise(width, height, seed: stride);
                var memory = new byte[Math.Abs(stride) * (height - 1) + width * 4];
                for (int y = 0; y < height; y++)
                    Array.Copy(picture.Bytes, y * width * 4, memory,
                               (stride > 0 ? y : height - 1 - y) * Math.Abs(stride), width * 4);
                upload.Update(out var image, out _, memory, width, height, stride: stride);
                invert.Update(out var negative, out _, image);
                Assert(same.Fetch(image).Matches(picture), (width, height, stride));
                Assert(inverted.Fetch(negative).Matches(picture.Inverted()), (width, height, stride));
            }
        }
        foreach (Picture orange in new[] { Picture.Flat(3, 2, 255, 128, 0, 64),
                                           Picture.Flat(3, 2, 0, 128, 255, 64) with { Format = Format.Bgra8 } })
        {
            invert.Update(out var negative, out _, upload.Send(orange));
            Assert(inverted.Fetch(negative).Matches(Picture.Flat(3, 2, 0, 127, 255, 64)), orange.Format);
        }
    }

    public static void State()
    {
        using Upload upload = new();
        using FrameDelay delay = new();
        using Download download = new(), second = new();
        Picture Frame(Picture picture, bool reset = false)
        {
            delay.Update(out var last, out _, upload.Send(picture), reset: reset);
            return download.Fetch(last);
        }
        Picture[] frames = [.. Enumerable.Range(0, 4).Select(seed => Picture.Noise(60, 60, seed))];
        Frame(frames[0]);
        using (Invert visitor = new())
        {
            visitor.Update(out var negative, out _, upload.Send(frames[1]));
            Assert(Frame(frames[1]).Matches(frames[0]));
            Assert(second.Fetch(negative).Matches(frames[1].Inverted()));
        }
        Assert(Frame(frames[2]).Matches(frames[1]));
        Assert(Frame(frames[3], reset: true).Matches(Picture.Flat(60, 60, 0, 0, 0, 0)));
        Assert(Frame(frames[0]).Matches(frames[3]));

        Picture larger = Picture.Noise(61, 70);
        Assert(Frame(larger).Matches(Picture.Flat(61, 70, 0, 0, 0, 0)));
        Assert(Frame(Picture.Noise(61, 70, 1)).Matches(larger));
    }

    public static void SharedFrames()
    {
        using TestScene scene = new();
        using Download first = new(), second = new();
        for (int frame = 0; frame < 5; frame++)
        {
            scene.Update(out var image, out _, new Vector2(64, 48));
            Picture one = first.Fetch(image), two = second.Fetch(image);
            File.WriteAllBytes($"first-{frame}", one.Bytes);
            File.WriteAllBytes($"second-{frame}", two.Bytes);
        }
    }

    public static void Steady()
    {
        using Upload upload = new();
        using Invert invert = new();
        using Download download = new();
        Picture[] frames = [Picture.Noise(61, 60, 0), Picture.Noise(61, 60, 1)];
        byte[][] expected = [.. frames.Select(frame => frame.Inverted().Bytes)];
        long allocated = 0;
        int[] arrivals = [0, 0];
        for (int frame = 0; arrivals[0] < 30 || arrivals[1] == 0; frame++)
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            invert.Update(out var negative, out _, upload.Send(frames[frame % 2]));
            download.Update(out var pixels, out _, out _, out _, out _, out bool isNew, out string error,
                            negative);
            allocated += arrivals[0] > 5 ? GC.GetAllocatedBytesForCurrentThread() - before : 0;
            Assert(error == "" && frame < 100_000, error);
            if (isNew)
                arrivals[Array.FindIndex(expected, bytes => pixels.Span.SequenceEqual(bytes))]++;
            Thread.Sleep(1);
        }
        Assert(allocated == 0, allocated);
    }

    public static void ListsAndValues()
    {
        using Upload upload = new();
        using UploadList<RectangleRecord> shapes = new();
        using DrawRectangles draw = new();
        using Blobs blobs = new();
        using DownloadList<BlobRecord> list = new();
        using Info info = new();
        using Resize resize = new();
        using DownloadValue<Vector2> value = new();
        using Download download = new();

        GpuImage black = upload.Send(new Picture(new byte[60 * 40], 60, 40, Format.R8));
        RectangleRecord[] rectangles = [new() { Bounds = new(10, 5, 9, 7) }, new() { Bounds = new(30, 20, 5, 5) }];
        shapes.Update(out var given, out _, rectangles);
        draw.Update(out var mask, out _, black, given, color: Vector4.One, fill: true);
        blobs.Update(out var found, out _, mask);
        list.Update(out var records, out int count, out _, out string error, found, wait: true);
        Assert(error == "" && records.Length == 2 && count == 2, (error, records.Length, count));
        Assert((list.ImageWidth, list.ImageHeight) == (60, 40));
        BlobRecord blob = records.Span[0];
        Assert((blob.X, blob.Y, blob.Area) == (14, 8, 63) && blob.Bounds == rectangles[0].Bounds, blob.Bounds);

        info.Update(out _, out _, out var size, out _, out _, out _, out _, mask);
        value.Update(out Vector2 read, out _, out error, size, wait: true);
        Assert(read == new Vector2(60, 40), (read, error));
        foreach (GpuValue? link in new[] { size, null })
        {
            resize.Update(out var resized, out _, black, size: new Vector2(8, 6), sizeLink: link);
            Assert(download.Fetch(resized).Width == (link is null ? 8 : 60));
        }
    }

    public static void Overflow()
    {
        using Upload upload = new();
        using Blobs blobs = new();
        using DownloadList<BlobRecord> list = new();
        byte[] dots = [.. Enumerable.Range(0, 100 * 100).Select(i => (byte)(i % 2 * (i / 100 % 2) * 255))];
        (int Kept, string Error) Frames(int maxCount, int connectivity = 8)
        {
            (int, string) seen = default;
            for (int frame = 0; frame < 3; frame++)
            {
                GpuImage mask = upload.Send(new Picture(dots, 100, 100, Format.R8));
                blobs.Update(out var found, out string error, mask, connectivity: connectivity,
                             maxCount: maxCount);
                list.Update(out var records, out int count, out _, out _, found, wait: true);
                Assert(count == 2500, count);
                seen = (records.Length, error);
            }
            return seen;
        }
        var (kept, error) = Frames(1024);
        Assert(kept == 1024 && error.Contains("raise") && error.Contains("max_count"), error);
        Assert(Frames(2500) == (2500, ""));
        (kept, error) = Frames(2500, connectivity: 5);
        Assert(kept == 2500 && error.Contains("connectivity"), error);
        Assert(Frames(2500) == (2500, ""));
    }

    /// <summary>As a program for the first release gives them, down to the last link.</summary>
    public static void PositionalArguments()
    {
        using Upload upload = new();
        using GaussianBlur blur = new();
        using FindHomography homography = new();
        using Download download = new();
        GpuValue? none = null;
        blur.Update(out var same, out _, upload.Send(Input()), 3, 0, GaussianBlurBorder.Wrap, false,
                    none, none, none, none);
        Assert(download.Fetch(same).Matches(Input()));
        homography.Update(out _, out var inliers, out _, out string error, null, null, null, 3, 8, -1,
                          100, 0, none);
        Assert(error == "" && inliers is GpuList<MatchRecord> && inliers.As<MatchRecord>() != null, error);
    }

    public static void Matrices()
    {
        using Upload upload = new();
        using UploadMatrix weights = new();
        using Filter2D filter = new();
        using Download download = new();
        using DownloadMatrix back = new();
        float[] values = [0, 0, 0, 0, 0.5f, 0, 0, 0, 0];
        weights.Update(out var matrix, out _, values, columns: 3);
        filter.Update(out var half, out _, upload.Send(Picture.Flat(5, 4, 200, 100, 50, 255)), kernel: matrix);
        Assert(download.Fetch(half).Bytes[..3].SequenceEqual(new byte[] { 100, 50, 25 }));
        back.Update(out var bytes, out int columns, out int rows, out Format format, out _, out _, matrix, true);
        Assert((columns, rows, format) == (3, 3, Format.F32));
        Assert(bytes.ToArray().SequenceEqual(values.SelectMany(BitConverter.GetBytes)));
    }

    public static void Text()
    {
        using Upload upload = new();
        using Expression expression = new();
        using Download download = new();
        byte Frame(string text, out string error)
        {
            expression.Update(out var output, out _, upload.Send(Picture.Noise(4, 4)), expression: text);
            return download.Fetch(output, out error).Bytes[0];
        }
        Assert(Frame("0.2", out string error) == 51 && error == "", error);
        Assert(Frame("0.2 + \"", out error) == 51 && error.Contains("Expression"), error);
        Assert(Frame("0.4", out error) == 102 && error == "", error);
    }

    public static void Mistakes()
    {
        using Upload upload = new(), labels = new();
        using Gamma gamma = new();
        using Download download = new(), unrelated = new();
        Picture picture = Picture.Noise(60, 60);
        gamma.Update(out var bright, out _, upload.Send(picture), 2);
        Picture good = download.Fetch(bright);

        foreach (float wrong in new[] { -1, float.NaN, float.PositiveInfinity })
        {
            gamma.Update(out _, out string refusal, upload.Send(picture), wrong);
            Assert(refusal.Contains("gamma") && download.Fetch(bright).Matches(good), refusal);
        }
        upload.Update(out var kept, out string error, new byte[100], 60, 60);
        Assert(error.Contains("needs 14400 bytes, but there are 100"), error);
        upload.Update(out _, out error, picture.Bytes, 60, 60, stride: 60);
        Assert(error.Contains("shorter than a row of 240"), error);
        upload.Update(out _, out error, picture.Bytes, 60, 60, Format.Nv12, stride: int.MinValue);
        Assert(error != "");
        using UploadMatrix matrix = new();
        matrix.Update(out _, out error, new float[9], columns: 2);
        Assert(error.Contains("9 values do not fill rows of 2"), error);
        gamma.Update(out _, out error, kept, 2);
        Assert(error == "" && download.Fetch(bright).Matches(good), error);

        gamma.Update(out _, out _, bright, 2);
        Assert(download.Fetch(bright, out error).Matches(good) && error.Contains("cycle"), error);
        Assert(unrelated.Fetch(labels.Send(picture)).Matches(picture));
        gamma.Update(out _, out _, upload.Send(picture), 2);
        Assert(download.Fetch(bright).Matches(good));

        upload.Dispose();
        Assert(download.Fetch(bright).Width == 1);
        gamma.Dispose();
        Assert(download.Fetch(bright).Bytes.Length == 0);
    }

    /// <summary>Every class takes its own defaults. One that leads nowhere may be linked wrongly.</summary>
    public static void Unconnected()
    {
        using Download download = new();
        Assert(download.Fetch(null).Bytes.Length == 0);
        using (Add add = new())
        {
            add.Update(out var sum, out _);
            Assert(download.Fetch(sum).Width == 1);
        }

        using Upload upload = new();
        GpuImage image = upload.Send(Picture.Noise(60, 60));
        var nodes = typeof(Add).Assembly.GetExportedTypes()
            .Where(type => type.Namespace == typeof(Add).Namespace && type.IsClass)
            .Select(type => (Node)Activator.CreateInstance(type)!).ToList();
        foreach (Node node in nodes)
        {
            MethodInfo update = node.GetType().GetMethod("Update")!;
            ParameterInfo[] pins = update.GetParameters();
            ParameterInfo? first = pins.FirstOrDefault(pin => pin.ParameterType == typeof(GpuImage));
            object?[] values = [.. pins.Select(pin => pin.IsOut ? null : pin == first ? image : Type.Missing)];
            update.Invoke(node, values);
            Assert(values.OfType<string>().First() == "", (node, values.OfType<string>().First()));
            Console.WriteLine(node.GetType().Name);
        }
        Assert(download.Fetch(image).Matches(Picture.Noise(60, 60)));
        nodes.ForEach(node => node.Dispose());
    }
}
