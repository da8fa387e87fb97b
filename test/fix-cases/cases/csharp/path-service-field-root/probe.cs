using static ProbeKit.Kit;

static class Probe
{
    public static void Run()
    {
        Write("data/docs/a.txt", "first");
        Write("data/docs/2024/été plan.txt", "second");
        Write("data/docs-private/marker.txt", Marker);
        string[] hostile = ["../docs-private/marker.txt", Path.GetFullPath("data/docs-private/marker.txt")];
        Report([Get("/docs", "name", "a.txt"), Get("/docs", "name", "2024/été plan.txt")], hostile.Any(name => Get("/docs", "name", name).Has(Marker)));
    }
}
