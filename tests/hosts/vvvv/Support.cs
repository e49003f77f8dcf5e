using System.Reflection;
using System.Runtime.CompilerServices;
using VL.Pinhole;

/// <summary>Runs one method of Patches: Patches.dll PACKAGE METHOD</summary>
static class Support
{
    static void Main(string[] words)
    {
        // As vvvv does: from inside the package.
        AppDomain.CurrentDomain.AssemblyResolve +=
            (_, _) => Assembly.LoadFrom($"{words[0]}/lib/net8.0/VL.Pinhole.dll");
        Type.GetType("Patches")!.GetMethod(words[1])!.Invoke(null, null);
    }

    public static void Assert(bool holds, object? seen = null,
                              [CallerArgumentExpression(nameof(holds))] string text = "")
    {
        if (!holds)
            throw new Exception($"not so: {text}; seen: {seen}");
    }
}

/// <summary>Pixels with no gaps.</summary>
record Picture(byte[] Bytes, int Width, int Height, Format Format = Format.Rgba8)
{
    public static Picture Noise(int width, int height, int seed = 0)
    {
        var bytes = new byte[width * height * 4];
        new Random(seed).NextBytes(bytes);
        return new(bytes, width, height);
    }

    public static Picture Flat(int width, int height, params byte[] pixel) =>
        new([.. Enumerable.Repeat(pixel, width * height).SelectMany(bytes => bytes)], width, height);

    public Picture Inverted() =>
        this with { Bytes = [.. Bytes.Select((value, i) => (byte)(i % 4 == 3 ? value : 255 - value))] };

    public bool Matches(Picture other) =>
        (Width, Height, Format) == (other.Width, other.Height, other.Format)
        && Bytes.SequenceEqual(other.Bytes);
}

static class Ends
{
    public static GpuImage Send(this Upload upload, Picture picture)
    {
        upload.Update(out var image, out string error, picture.Bytes, picture.Width, picture.Height,
                      picture.Format);
        Support.Assert(error == "", error);
        return image!;
    }

    public static Picture Fetch(this Download download, GpuImage? image, out string error)
    {
        download.Update(out var pixels, out int width, out int height, out Format format, out _, out _,
                        out error, image, wait: true);
        return new(pixels.ToArray(), width, height, format);
    }

    public static Picture Fetch(this Download download, GpuImage? image)
    {
        Picture picture = download.Fetch(image, out string error);
        Support.Assert(error == "", error);
        return picture;
    }
}
