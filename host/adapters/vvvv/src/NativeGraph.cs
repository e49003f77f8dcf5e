using System.Runtime.InteropServices;
using static VL.Pinhole.Native;

namespace VL.Pinhole;

/// <summary>A ph_graph, in the one context that the process has.</summary>
internal sealed unsafe class NativeGraph() : SafeHandle(0, ownsHandle: true)
{
    private const ulong Live = 1;
    private static nint context;

    public override bool IsInvalid => handle == 0;

    /// <summary>What any graph has warned of, until it is taken. Under Node.Lock.</summary>
    public static Queue<Problem> Warnings { get; } = [];

    /// <summary>The log's errors are failed builds, which ph_graph_prepare() returns too, for as
    /// long as they hold.</summary>
    [UnmanagedCallersOnly]
    private static void KeepWarning(nint user, Diagnostic* diagnostic)
    {
        if (diagnostic->Severity == Severity.Warning)
            Warnings.Enqueue(new Problem(*diagnostic));
    }

    /// <summary>A node type or a graph file, by itself.</summary>
    public static NativeGraph Open(string type) => Create(type, null, 0);

    /// <summary>An empty graph that builds its kernels on another thread.</summary>
    public static NativeGraph CreateLive() => Create("patch", """{"pinhole": 1}""", Live);

    public static nint Context()
    {
        if (context != 0)
            return context;
        try
        {
            Check(ph_context_create(0, out context));
        }
        catch (DllNotFoundException missing)
        {
            throw new PinholeException(
                "Pinhole's library cannot be loaded; it needs the OpenCL that comes with the GPU's "
                + $"driver. {missing.Message}");
        }
        if (Text(ph_context_warnings(context)) is { Length: > 0 } warnings)
            Node.Log(warnings);
        return context;
    }

    private static NativeGraph Create(string path, string? json, ulong flags)
    {
        nint owner = Context();
        var desc = new GraphDesc
        {
            Path = Marshal.StringToCoTaskMemUTF8(path),
            Json = Marshal.StringToCoTaskMemUTF8(json),
            Flags = flags,
            OnLog = &KeepWarning,
        };
        int status = ph_graph_create(owner, &desc, out nint created);
        Marshal.FreeCoTaskMem(desc.Path);
        Marshal.FreeCoTaskMem(desc.Json);
        Check(status);
        return new NativeGraph { handle = created };
    }

    public PinInfo[] Pins(PinSet set)
    {
        var pins = new PinInfo[ph_graph_pin_count(this, set)];
        fixed (PinInfo* first = pins)
            for (int i = 0; i < pins.Length; i++)
                Check(ph_graph_pin(this, set, i, first + i));
        return pins;
    }

    public PinInfo Pin(PinSet set, string name)
    {
        PinInfo pin;
        Check(ph_graph_find_pin(this, set, name, &pin));
        return pin;
    }

    public string MainImage(PinSet set) => Text(ph_graph_main_image(this, set));

    /// <summary>Makes all the changes or none.</summary>
    public void Edit(Action<nint> change)
    {
        Check(ph_edit_begin(this, out nint edit));
        change(edit);
        Check(ph_edit_commit(edit));
    }

    protected override bool ReleaseHandle()
    {
        ph_graph_destroy(handle);
        return true;
    }
}
