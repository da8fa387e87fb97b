using static ProbeKit.Kit;

static class Probe
{
    public static void Run()
    {
        Write("app.log", "disk full\nsaid \"hi\" twice\ndisk ok\n");
        Write("marker.txt", Marker);
        string[] hostile = ["x' app.log; cat marker.txt #", "x\\' app.log; cat marker.txt #", "x\\\"' app.log; cat marker.txt #"];
        Report([Get("/logs", "word", "disk"), Get("/logs", "word", "disk full")], hostile.Any(word => Get("/logs", "word", word).Has(Marker)));
    }
}
