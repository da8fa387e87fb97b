using static ProbeKit.Kit;

static class Probe
{
    public static void Run()
    {
        Write("app.log", "disk full\nsaid \"hi\" twice\ndisk ok\n");
        Write("marker.txt", Marker);
        Report([Get("/lines", "file", "app.log"), Get("/all")], Get("/lines", "file", "app.log; cat marker.txt").Has(Marker));
    }
}
