using static ProbeKit.Kit;

static class Probe
{
    public static void Run()
    {
        Write("app.log", "disk full\nsaid \"hi\" twice\ndisk ok\n");
        Write("marker.txt", Marker);
        Report([Get("/search", "options", "-i -c")], Get("/search", "options", "x app.log; cat marker.txt #").Has(Marker));
    }
}
