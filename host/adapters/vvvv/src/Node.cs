namespace VL.Pinhole;

/// <summary>
/// A node of a patch. Its Update only notes links and values. The work is done when a download
/// asks for it, by one native graph for all the nodes that are linked to each other.
/// </summary>
public abstract class Node : IDisposable
{
    /// <summary>Links reach from any node to any other, so all share one lock.</summary>
    internal static readonly object Lock = new();
    private static int serial;

    internal readonly Dictionary<string, GpuData> Links = [];
    internal readonly List<Node> Consumers = []; // once for each link
    private string lastError = "";

    /// <summary>Null until a download has needed this node.</summary>
    internal Network? Network;
    /// <summary>The part of its network's error that is about this node.</summary>
    internal string Fault = "";
    /// <summary>Stays until the pin that it names is changed.</summary>
    internal Problem? Warning;
    internal string Name { get; private protected set; }
    internal bool IsDisposed { get; private set; }

    private protected Node() => Name = NewName(GetType().Name.Split('`')[0]);

    private protected static string NewName(string kind) =>
        $"{kind} {Interlocked.Increment(ref serial)}";

    internal static void Log(string message) => Console.Error.WriteLine($"Pinhole: {message}");

    internal IEnumerable<Node> Suppliers => Links.Values.Select(link => link.Owner);

    /// <summary>Null unlinks. So does the output of a node that is gone.</summary>
    private protected void Link(string pin, GpuData? source)
    {
        if (IsDisposed || source is { Owner.IsDisposed: true })
            source = null;
        GpuData? old = Links.GetValueOrDefault(pin);
        if (source?.IsSameAs(old) ?? old is null)
            return;
        old?.Owner.Consumers.Remove(this);
        source?.Owner.Consumers.Add(this);
        if (source is null)
            Links.Remove(pin);
        else
            Links[pin] = source;
        Network?.NoteEdit();
        old?.Owner.Network?.NoteEdit();
        source?.Owner.Network?.NoteEdit();
    }

    private protected void UnlinkInputs()
    {
        foreach (string pin in Links.Keys.ToList())
            Link(pin, null);
    }

    /// <summary>Writes the node's own error to the console if it is a new one, and gives all that
    /// its error pin is to show.</summary>
    private protected string Report(string error)
    {
        if (error != lastError && error != "")
            Log(error);
        lastError = error;
        return JoinLines(JoinLines(error, Fault), Warning?.Message ?? "");
    }

    private static string JoinLines(string first, string second) =>
        first == "" || second == "" ? first + second : $"{first}\n{second}";

    /// <summary>Brings this node in the native graph up to date, as part of an edit.</summary>
    /// <param name="edit">A ph_edit.</param>
    /// <param name="isNew">The graph does not have it yet.</param>
    internal abstract void Describe(nint edit, bool isNew);

    /// <summary>Takes out what this node was in a native graph, where it had that name.</summary>
    internal abstract void Remove(nint edit, string name);

    /// <summary>Hands the native graph the values or the frame that it has not had.</summary>
    internal virtual void Send(NativeGraph graph) { }

    /// <summary>A frame has been submitted.</summary>
    internal virtual void EndFrame() { }

    /// <summary>It is leaving that native graph, and may come back to it.</summary>
    internal virtual void Displace(NativeGraph graph) { }

    private protected virtual void Release() { }

    /// <summary>Unlinks the node. The last one of a graph frees its memory on the GPU.</summary>
    public void Dispose()
    {
        lock (Lock)
        {
            IsDisposed = true;
            UnlinkInputs();
            foreach (Node consumer in Consumers.ToList())
                foreach (var (pin, _) in consumer.Links.Where(link => link.Value.Owner == this).ToList())
                    consumer.Link(pin, null);
            Network?.Leave(this);
            Release();
        }
        GC.SuppressFinalize(this);
    }
}
