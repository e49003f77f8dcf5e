using System.Drawing;
using System.Globalization;
using System.Numerics;

namespace VL.Pinhole;

/// <summary>Between .NET's values and the library's, in the same way in every culture.</summary>
internal static class Values
{
    /// <summary>As ph_graph_set_text() takes it. A float is its shortest decimal, so that 0.01f
    /// is not below a limit of 0.01.</summary>
    public static string ToText(object value) => value switch
    {
        string text => text,
        bool flag => flag ? "true" : "false",
        Vector2 v => List(v.X, v.Y),
        Vector4 v => List(v.X, v.Y, v.Z, v.W),
        RectangleF r => List(r.X, r.Y, r.Width, r.Height),
        Matrix3 m => List(m.M11, m.M12, m.M13, m.M21, m.M22, m.M23, m.M31, m.M32, m.M33),
        _ => Convert.ToString(value, CultureInfo.InvariantCulture) ?? "",
    };

    public static string List<T>(params T[] numbers) where T : struct =>
        $"[{string.Join(", ", numbers.Select(number => ToText(number)))}]";

    public static T FromNumbers<T>(ReadOnlySpan<double> numbers) where T : struct
    {
        Span<float> f = stackalloc float[Native.MaxNumbers];
        for (int i = 0; i < f.Length; i++)
            f[i] = (float)numbers[i];
        return default(T) switch
        {
            bool => (T)(object)(numbers[0] != 0),
            int => (T)(object)(int)numbers[0],
            float => (T)(object)f[0],
            Enum => (T)Enum.ToObject(typeof(T), (int)numbers[0]),
            Vector2 => (T)(object)new Vector2(f),
            Vector4 => (T)(object)new Vector4(f),
            RectangleF => (T)(object)new RectangleF(f[0], f[1], f[2], f[3]),
            Matrix3 => (T)(object)new Matrix3(f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7], f[8]),
            _ => throw new PinholeException($"no pin has a value of type {typeof(T).Name}"),
        };
    }
}
