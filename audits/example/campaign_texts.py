"""What the example factory's auditors saw, in Chinese and English."""

from dataclasses import dataclass

Text = tuple[str, str]

DUTIES = {
    "management": "4.1 4.2 4.3 4.4 5.1 5.2 5.3 7.1 9.3 10.1 10.3",
    "ehs": "6.1.1 6.1.2 6.1.3 6.1.4 6.2.1 6.2.2 7.4.1 7.4.3 8.2 9.1.1 9.1.2 9.2.1 9.2.2 10.2",
    "painting": "8.1",
    "machining": "8.1",
    "store": "8.1",
    "office": "7.2 7.3 7.4.2 7.5.1 7.5.2 7.5.3",
}
SUPPORTS = {"painting": "6.1.2 8.2", "machining": "6.1.2 7.3", "store": "8.2"}
SAMPLED = [
    ("查阅了{}，内容完整，与现场一致。", "Read: {}. Complete, and true to the site."),
    ("抽查{}各三份，均有签字和日期。", "Sampled three of each: {}. All signed and dated."),
    ("询问负责人并核对{}，说法与记录相符。", "Asked the head and checked: {}. They agree."),
]


@dataclass(frozen=True)
class Case:
    department: str
    clause: str
    fact: Text
    correction: Text
    cause: Text = ("", "")
    action: Text = ("", "")
    verdict: str = "nonconforming"
    grade: str = "minor"
    reached: str = "closed"
    requirement: Text = ("", "")


COMPLAINT = Case(
    "painting",
    "8.1",
    (
        "东侧居民反映夜间有油漆味。经查，当晚调漆间的门未关。",
        "Neighbours reported paint odour at night. The mixing room’s door was open.",
    ),
    ("当即关门，次日上门说明。", "The door was shut, and the neighbours visited next day."),
    ("闭门器损坏后没有报修。", "The broken door closer had not been reported."),
    ("更换闭门器，并列入夜班点检表。", "Replace the closer and add it to the night round."),
    requirement=(
        "公司规定：调漆时应关闭调漆间的门。",
        "Company rule: the mixing room’s door is shut while paint is mixed.",
    ),
)
# The annual audit's, then the later one's.
CASES = [
    [
        Case(
            "store",
            "8.1",
            (
                "危废暂存间 3 只废油桶没有标签，台账里也查不到入库记录。",
                "Three drums of waste oil in the store have no label and are not in the ledger.",
            ),
            ("当天补贴标签，补记台账。", "Labelled and entered the same day."),
            ("夜间入库无人验收。", "Nobody receives waste at night."),
            (
                "规定危废只在白班入库，由仓管员验收签字。",
                "Receive waste on the day shift only, against the keeper’s signature.",
            ),
            requirement=(
                "公司规定：危废入库时应贴标签并登记台账。",
                "Company rule: waste is labelled and entered on receipt.",
            ),
        ),
        Case(
            "painting",
            "6.1.2",
            (
                "二号喷涂线已改用水性漆，环境因素清单仍是改造前的版本。",
                "Line 2 now uses water-based paint, but the aspects list predates the change.",
            ),
            ("重新识别了二号线的环境因素。", "Line 2’s aspects were identified again."),
            ("技改验收不经过安环部。", "Changes to plant are signed off without EHS."),
            ("在技改验收单上增加安环部会签。", "Add EHS to the sign-off sheet for changes."),
            requirement=(
                "公司规定：工艺变更后应重新识别环境因素。",
                "Company rule: aspects are identified again after a change.",
            ),
        ),
        Case(
            "office",
            "7.2",
            (
                "抽查 5 名新员工，2 人没有上岗前环保培训的记录。",
                "Two of five new workers have no record of environmental induction.",
            ),
            ("两人已补训并通过考核。", "Both were trained and passed."),
            ("劳务派遣人员不在培训名单里。", "Agency workers are not on the training list."),
            ("把派遣人员纳入入职培训流程。", "Bring agency workers into the induction."),
            requirement=(
                "公司规定：新员工上岗前应接受环保培训。",
                "Company rule: new workers are trained before they start.",
            ),
        ),
        Case(
            "ehs",
            "8.2",
            (
                "泄漏演练只安排在白班，夜班人员尚未参加过。",
                "Spill drills are held by day only; the night shift has not had one.",
            ),
            ("下次演练改在夜班进行。", "The next drill will be at night."),
            verdict="observation",
        ),
    ],
    [
        Case(
            "painting",
            "8.1",
            (
                "活性炭应每 60 天更换，最近一次更换在 140 天前，期间照常生产。",
                "The carbon is due every 60 days. It was last changed 140 days ago, and work went on.",
            ),
            ("停线更换活性炭，并加测一次废气。", "The line was stopped, the carbon changed and the exhaust tested."),
            (
                "更换日期靠人记，负责人调岗时没有交接。",
                "One person kept the date in mind, and moved without handing over.",
            ),
            (
                "把更换周期列入设备保养计划，加装压差报警。",
                "Put the change in the maintenance plan and fit a pressure alarm.",
            ),
            grade="major",
            reached="acting",
            requirement=("公司规定：活性炭每 60 天更换一次。", "Company rule: the carbon is changed every 60 days."),
        ),
        Case(
            "store",
            "8.1",
            ("2 桶废切削液的标签没有填写产生日期。", "Two drums of spent coolant have no date on their labels."),
            ("已补填日期。", "The dates were added."),
            ("旧版标签没有日期栏。", "The old labels have no space for a date."),
            ("收回旧版标签，统一换用新版。", "Withdraw the old labels."),
            reached="verifying",
            requirement=("公司规定：危废标签应填写产生日期。", "Company rule: a waste label gives the date it arose."),
        ),
        Case(
            "store",
            "8.2",
            ("应急柜里的吸油棉只剩 2 片，清单要求 20 片。", "The spill kit has 2 absorbent pads; its list says 20."),
            ("已补足吸油棉。", "The kit was refilled."),
            ("领用后无人补充。", "Nobody refills it after use."),
            ("每月盘点应急物资。", "Count the kits monthly."),
            reached="raised",
            requirement=(
                "公司规定：应急物资应按清单配足。",
                "Company rule: spill kits hold all that their list names.",
            ),
        ),
    ],
]
