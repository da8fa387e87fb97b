using static ProbeKit.Kit;

static class Probe
{
    public static void Run()
    {
        Report([Get("/out", "url", "https://partner.example/offers")], Get("/out", "url", "https://elsewhere.example/").LeavesSite);
    }
}
