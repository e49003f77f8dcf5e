using System.Reflection;
using System.Runtime.InteropServices;

namespace VL.Pinhole;

/// <summary>A call into the library failed. Nodes turn it into their error pin.</summary>
internal sealed class PinholeException(string message, params Problem[] problems) : Exception(message)
{
    public Problem[] Problems => problems;
}

/// <summary>A ph_diagnostic. The node and the pin are empty where it names none.</summary>
internal sealed record Problem(string Message, string Node, string Pin)
{
    public Problem(Native.Diagnostic native)
        : this(Native.Text(native.Message), Native.Text(native.Node), Native.Text(native.Pin)) { }

    /// <summary>The nodes inside a graph file are named "outer/inner".</summary>
    public bool IsAbout(Node node) => Node.Split('/')[0] == node.Name;
}

/// <summary>The part of pinhole.h that this package uses.</summary>
internal static unsafe partial class Native
{
    private const string Library = "pinhole";
    private const StringMarshalling Utf8 = StringMarshalling.Utf8;
    public const int Busy = 1, FramesInFlight = 3, MaxNumbers = 9;

    public enum PinSet { Inputs, Outputs }

    public enum PinType
    {
        None, Bool, Bang, Int, Float, Vec2, Vec4, Color, Rect, Mat3, Enum, String, Image, Matrix, List,
    }

    public enum Severity { Error = 1, Warning }

    // Each has its size in C, and its fields up to the last that is used.
    [StructLayout(LayoutKind.Sequential, Size = 64)]
    public struct Diagnostic
    {
        public Severity Severity;
        public int Reserved;
        public nint Message, Node, Pin;
    }

    [StructLayout(LayoutKind.Sequential, Size = 80)]
    public struct GraphDesc
    {
        public nint Path, Json, StandIn;
        public ulong Flags;
        public nint OnPass, User;
        public delegate* unmanaged<nint, Diagnostic*, void> OnLog;
    }

    [StructLayout(LayoutKind.Sequential, Size = 208)]
    public struct PinInfo
    {
        public nint Name, Help;
        public PinType Type;
        public int Optional;
        public fixed double Value[MaxNumbers];
        public nint Text;
        public double Min, Max, SliderMin, SliderMax;
        public nint* Options;
        public int OptionCount, Replans;
    }

    [StructLayout(LayoutKind.Sequential, Size = 96)]
    public struct Frame
    {
        public Format Format;
        public int Width, Height;
        public ColorSpace ColorSpace;
        public byte* FirstPlane, SecondPlane, ThirdPlane;
        public long Stride;
    }

    [StructLayout(LayoutKind.Sequential, Size = 168)]
    public struct Result
    {
        public ulong Frame;
        public PinType Type;
        public Format Format;
        public int Width, Height;
        public nint RecordName;
        public byte* Data;
        public long Stride;
        public nint Record;
        public int Found, IsIncomplete;
        public fixed double Value[MaxNumbers];
        public int ImageWidth, ImageHeight;
    }

    static Native() => NativeLibrary.SetDllImportResolver(typeof(Native).Assembly, FindInPackage);

    /// <summary>vvvv loads lib/net8.0 where it lies, without the runtime knowing the package.</summary>
    private static nint FindInPackage(string name, Assembly assembly, DllImportSearchPath? _)
    {
        string file = OperatingSystem.IsWindows()
            ? $"win-x64/native/{name}.dll"
            : $"linux-x64/native/lib{name}.so";
        string path = Path.GetFullPath(
            $"{Path.GetDirectoryName(assembly.Location)}/../../runtimes/{file}");
        return File.Exists(path) ? NativeLibrary.Load(path) : 0;
    }

    public static string Text(nint utf8) => Marshal.PtrToStringUTF8(utf8) ?? "";

    /// <summary>Throws for an error, and gives false for PH_BUSY.</summary>
    public static bool Check(int status)
    {
        if (status >= 0)
            return status != Busy;
        var problems = new Problem[ph_error_count()];
        for (int i = 0; i < problems.Length; i++)
        {
            _ = ph_error_diagnostic(i, out Diagnostic diagnostic);
            problems[i] = new Problem(diagnostic);
        }
        throw new PinholeException(Text(ph_error()), problems);
    }

    [LibraryImport(Library)]
    private static partial nint ph_error();
    [LibraryImport(Library)]
    private static partial int ph_error_count();
    [LibraryImport(Library)]
    private static partial int ph_error_diagnostic(int index, out Diagnostic diagnostic);
    [LibraryImport(Library)]
    public static partial int ph_type_numbers(PinType type);
    [LibraryImport(Library)]
    public static partial int ph_type_is_data(PinType type);
    [LibraryImport(Library)]
    public static partial long ph_format_bytes(Format format, int width, int height);
    [LibraryImport(Library)]
    public static partial int ph_context_create(nint desc, out nint context);
    [LibraryImport(Library)]
    public static partial nint ph_context_warnings(nint context);

    [LibraryImport(Library)]
    public static partial int ph_graph_create(nint context, GraphDesc* desc, out nint graph);
    [LibraryImport(Library)]
    public static partial void ph_graph_destroy(nint graph);
    [LibraryImport(Library)]
    public static partial int ph_graph_pin_count(NativeGraph graph, PinSet set);
    [LibraryImport(Library)]
    public static partial int ph_graph_pin(NativeGraph graph, PinSet set, int index, PinInfo* pin);
    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial int ph_graph_find_pin(NativeGraph graph, PinSet set, string name, PinInfo* pin);
    [LibraryImport(Library)]
    public static partial nint ph_graph_main_image(NativeGraph graph, PinSet set);
    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial int ph_graph_set_text(NativeGraph graph, string pin, string text);
    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial int ph_graph_feed(NativeGraph graph, string pin, Frame* frame);
    [LibraryImport(Library)]
    public static partial int ph_graph_prepare(NativeGraph graph);
    [LibraryImport(Library)]
    public static partial int ph_graph_await_plan(NativeGraph graph);
    [LibraryImport(Library)]
    public static partial int ph_graph_submit(NativeGraph graph, ulong* frame);
    [LibraryImport(Library)]
    public static partial int ph_graph_wait(NativeGraph graph, int inFlight);
    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial int ph_graph_request(NativeGraph graph, string pin);
    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial int ph_graph_read(NativeGraph graph, string pin, int wait, Result* result);
    [LibraryImport(Library)]
    public static partial int ph_graph_plan(NativeGraph graph, int style, out nint text);

    [LibraryImport(Library)]
    public static partial int ph_edit_begin(NativeGraph graph, out nint edit);
    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial void ph_edit_add(nint edit, string node, string type);
    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial void ph_edit_remove(nint edit, string node);
    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial void ph_edit_link(nint edit, string to, string? from);
    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial void ph_edit_set(nint edit, string pin, string text);
    [LibraryImport(Library, StringMarshalling = Utf8)]
    public static partial void ph_edit_input(nint edit, string name, string? json);
    [LibraryImport(Library)]
    public static partial int ph_edit_commit(nint edit);
}
