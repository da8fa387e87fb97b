using static ProbeKit.Kit;

static class Probe
{
    public static void Run()
    {
        string Page(params string[] pairs) => System.Net.WebUtility.HtmlDecode(Get("/", pairs).Body);
        Report([Page(), Page("q", "Tom & Jerry")], Get("/", "q", "<img src=x>").Has("<img"));
    }
}
