using static ProbeKit.Kit;

static class Probe
{
    public static void Run()
    {
        Write("app.log", "disk full\nsaid \"hi\" twice\ndisk ok\n");
        Write("marker.txt", Marker);
        Report([Get("/search", "word", "disk"), Get("/search", "word", "disk full")], Get("/search", "word", "probe\" \"marker.txt").Has(Marker));
    }
}
