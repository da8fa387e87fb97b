using static ProbeKit.Kit;

static class Probe
{
    public static void Run()
    {
        var secret = new Uri(Write("marker.txt", Marker));
        Report([Get("/title", "xml", "<t>plain</t>"), Get("/title", "xml", "<!DOCTYPE t [<!ENTITY e 'own'>]><t>&e;</t>")],
            Get("/title", "xml", $"<!DOCTYPE t [<!ENTITY e SYSTEM '{secret}'>]><t>&e;</t>").Has(Marker));
    }
}
