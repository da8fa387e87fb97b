using static ProbeKit.Kit;

static class Probe
{
    public static void Run()
    {
        string Page(params string[] pairs) => System.Net.WebUtility.HtmlDecode(Get("/search", pairs).Body);
        Report([Page(), Page("q", "fish & chips", "page", "2"), Page("q", "café")],
            Get("/search", "q", "<img src=x>").Has("<img") || Get("/search", "q", "' onfocus='x").Has("' onfocus"));
    }
}
