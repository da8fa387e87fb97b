using static ProbeKit.Kit;

static class Probe
{
    public static void Run()
    {
        Write("data/docs/a.txt", "first");
        Write("data/docs/2024/été plan.txt", "second");
        Write("data/docs-private/marker.txt", Marker);
        Report([Get("/docs", "name", "a.txt")], Get("/docs", "name", "../docs-private/marker.txt").Has(Marker));
    }
}
