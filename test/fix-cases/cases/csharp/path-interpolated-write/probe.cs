using static ProbeKit.Kit;

static class Probe
{
    public static void Run()
    {
        Write("data/docs/a.txt", "first");
        Write("data/docs/2024/été plan.txt", "second");
        Write("data/docs-private/marker.txt", Marker);
        var saved = PostForm("/notes", "title", "to do v1.2", "text", "milk");
        PostForm("/notes", "title", "../outside", "text", Marker);
        Report([saved, File.ReadAllText("data/docs/to do v1.2.txt")], File.Exists("data/outside.txt"));
    }
}
